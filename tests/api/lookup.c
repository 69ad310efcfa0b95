#include "tests/api/support.h"
#include "tests/check/layouts.h"

#include <stdlib.h>

enum { N = 2048 };
static float src[N], expected[N], got[N];

static void setup(void) {
    fill_edgy_f32(&(rng){1}, src, N);
}

TestSuite(lookup, .init = setup);

static void assert_same(const char *host) {
    cr_assert_arr_eq(got, expected, sizeof got, "on %s", host);
    memset(got, 0, sizeof got);
    memset(expected, 0, sizeof expected);
}

static void assert_rows_match(sb_type type, void (*to_float)(void), void (*from_float)(void)) {
    FOR_EACH_HOST (host) {
        sb_to_float_fn to = NULL;
        sb_from_float_fn from = NULL;
        assert_status(sb_find_to_float(type, NULL, &to), SB_OK);
        assert_status(sb_find_from_float(type, sb_active_tier(), &from), SB_OK);
        to(src, got, N);
        to_float();
        assert_same(host.name);
        from(src, got, N);
        from_float();
        assert_same(host.name);
    }
}

#define ROW_TEST(name, type)                                                                                 \
    static void name##_to_float(void) {                                                                      \
        sb_##name##_to_f32((const void *)src, expected, N);                                                  \
    }                                                                                                        \
    static void name##_from_float(void) {                                                                    \
        sb_f32_to_##name(src, (void *)expected, N);                                                          \
    }                                                                                                        \
    Test(lookup, name##_pointers_match_the_calls) {                                                          \
        assert_rows_match(type, name##_to_float, name##_from_float);                                         \
    }
ROW_TEST(f16, SB_TYPE_F16)
ROW_TEST(bf16, SB_TYPE_BF16)
ROW_TEST(q4_0, SB_TYPE_Q4_0)
ROW_TEST(q8_0, SB_TYPE_Q8_0)

static void extract(sb_type from, sb_type to, sb_panel_layout layout) {
    sb_extractor_fn extractor = NULL;
    assert_status(sb_find_extractor(from, to, layout, NULL, &extractor), SB_OK);
    extractor(src, got, N / layout.rows);
}

Test(lookup, extractors_match_the_calls) {
    FOR_EACH_HOST (host) {
        for (const sb_panel_layout *layout = layouts; layout < layouts + TRACT_LAYOUT_COUNT; layout++) {
            extract(SB_TYPE_Q4_0, SB_TYPE_F32, *layout);
            assert_status(sb_q4_0_panel_to_f32(src, expected, N / layout->rows, *layout), SB_OK);
            assert_same(host.name);
            extract(SB_TYPE_Q4_0, SB_TYPE_F16, *layout);
            assert_status(sb_q4_0_panel_to_f16(src, (void *)expected, N / layout->rows, *layout), SB_OK);
            assert_same(host.name);
            if (layout->rows < 32)
                continue;
            extract(SB_TYPE_F16, SB_TYPE_F32, *layout);
            sb_f16_to_f32((const void *)src, expected, N);
            assert_same(host.name);
        }
    }
}

Test(lookup, a_named_tier_gives_another_variant) {
    sb_to_float_fn best = NULL;
    sb_to_float_fn scalar = NULL;
    assert_status(sb_find_to_float(SB_TYPE_Q4_0, NULL, &best), SB_OK);
    assert_status(sb_find_to_float(SB_TYPE_Q4_0, "scalar", &scalar), SB_OK);
    cr_assert_eq(best == scalar, strcmp(sb_active_tier(), "scalar") == 0);
}

Test(lookup, refusals_name_the_cause) {
    setenv("SAMEBITS_MAX_TIER", "scalar", 1);
    sb_to_float_fn row = NULL;
    sb_extractor_fn extractor = NULL;
    assert_status(sb_find_to_float(SB_TYPE_F16, "avx3", &row), SB_UNKNOWN_TIER);
    assert_status(sb_find_to_float(SB_TYPE_F16, "portable", &row), SB_TIER_UNAVAILABLE);
    assert_status(sb_find_to_float(SB_TYPE_F32, NULL, &row), SB_BAD_TYPE);
    assert_status(sb_find_to_float(SB_TYPE_F16, NULL, NULL), SB_NULL_POINTER);
    assert_status(sb_find_extractor(SB_TYPE_Q8_0, SB_TYPE_F32, layouts[0], NULL, &extractor), SB_BAD_TYPE);
    assert_status(
        sb_find_extractor(SB_TYPE_Q4_0, SB_TYPE_F32, (sb_panel_layout){32, 8, false}, NULL, &extractor),
        SB_BAD_LAYOUT);
    assert_status(sb_find_extractor(SB_TYPE_Q4_0, SB_TYPE_F32, (sb_panel_layout){0}, NULL, &extractor),
                  SB_BAD_LAYOUT);
    cr_assert(!row && !extractor);
}
