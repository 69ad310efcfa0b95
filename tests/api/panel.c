#include "dispatch/streaming.h"
#include "tests/api/support.h"

#include <stdlib.h>

Test(panel, the_last_panel_is_padded_with_zeros) {
    const float matrix[3][3] = {{1, 2, -1}, {3, 4, -1}, {5, 6, -1}};
    const sb_packing packing = {3, 2, sizeof matrix[0], SB_ROW_MAJOR, SB_TYPE_F32, SB_TYPE_F16, 2};
    uint16_t panels[8];
    poison(panels, sizeof panels);
    cr_assert_eq(sb_panels_size(&packing), sizeof panels);
    assert_status(sb_matrix_to_panels(matrix, panels, &packing), SB_OK);
    cr_assert_arr_eq(panels, ((uint16_t[]){0x3C00, 0x4200, 0x4000, 0x4400, 0x4500, 0, 0x4600, 0}),
                     sizeof panels);

    float back[3][3] = {{0, 0, -1}, {0, 0, -1}, {0, 0, -1}};
    assert_status(sb_panels_to_matrix(panels, back, &packing), SB_OK);
    cr_assert_arr_eq(back, matrix, sizeof back);
}

static size_t matrix_index(const sb_packing *p, size_t row, size_t col) {
    const size_t stride = p->stride_bytes / sizeof(float);
    return p->order == SB_ROW_MAJOR ? row * stride + col : col * stride + row;
}

/* The walk in pieces is dispatch's work, and so beyond a comparison of tiers. */
static void assert_packs_by_index(size_t rows, size_t k, size_t stride, sb_order order, uint32_t panel_rows) {
    const sb_packing p = {rows, k, stride * sizeof(float), order, SB_TYPE_F32, SB_TYPE_F32, panel_rows};
    const size_t n = (order == SB_ROW_MAJOR ? rows : k) * stride;
    uint32_t *matrix = malloc(n * sizeof *matrix), *back = malloc(n * sizeof *back);
    uint32_t *panels = malloc(sb_panels_size(&p));
    poison(matrix, n * sizeof *matrix);
    poison(back, n * sizeof *back);
    for (size_t i = 0; i < rows * k; i++)
        matrix[matrix_index(&p, i / k, i % k)] = (uint32_t)i + 1;
    poison(panels, sb_panels_size(&p));
    assert_status(sb_matrix_to_panels(matrix, panels, &p), SB_OK);
    for (size_t i = 0; i < sb_panels_size(&p) / sizeof *panels; i++) {
        const size_t row = i / panel_rows / k * panel_rows + i % panel_rows;
        if (panels[i] != (row >= rows ? 0 : row * k + i / panel_rows % k + 1))
            cr_assert_fail("order %d, stride %zu, %u rows: element %zu", order, stride, panel_rows, i);
    }
    assert_status(sb_panels_to_matrix(panels, back, &p), SB_OK);
    cr_assert(memcmp(back, matrix, n * sizeof *back) == 0, "order %d, stride %zu, %u rows", order, stride,
              panel_rows);
    free(matrix);
    free(back);
    free(panels);
}

/* The more factors of two a stride has, the smaller the pieces. */
Test(panel, every_element_lands_at_its_index) {
    static const uint32_t heights[] = {1, 6, 8, 24, 32, 100, 256};
    static const size_t strides[] = {373, 384, 512, 1024};
    for (int streaming = 0; streaming < 2; streaming++) {
        sb_force_streaming_threshold(streaming ? 0 : SIZE_MAX);
        for (size_t h = 0; h < COUNT_OF(heights); h++) {
            for (size_t s = 0; s < COUNT_OF(strides); s++) {
                assert_packs_by_index(303, 373, strides[s], SB_ROW_MAJOR, heights[h]);
                assert_packs_by_index(373, 303, strides[s], SB_COLUMN_MAJOR, heights[h]);
            }
        }
    }
}

Test(panel, a_matrix_that_is_prefetched_and_not_streamed_packs_alike) {
    sb_force_streaming_threshold(SIZE_MAX);
    assert_packs_by_index(2051, 2053, 2053, SB_ROW_MAJOR, 24);
    assert_packs_by_index(2051, 2053, 2051, SB_COLUMN_MAJOR, 24);
}

Test(panel, refusals_leave_the_output_alone) {
    static const struct {
        sb_packing packing;
        sb_status status;
    } refused[] = {
        {{4, 8, 28, SB_ROW_MAJOR, SB_TYPE_F32, SB_TYPE_F32, 4}, SB_BAD_STRIDE},
        {{8, 4, 16, SB_COLUMN_MAJOR, SB_TYPE_F32, SB_TYPE_F32, 4}, SB_BAD_STRIDE},
        {{4, 8, 32, SB_ROW_MAJOR, SB_TYPE_F32, SB_TYPE_F32, 0}, SB_BAD_LAYOUT},
        {{4, 8, 32, (sb_order)2, SB_TYPE_F32, SB_TYPE_F32, 4}, SB_BAD_LAYOUT},
        {{4, 8, 32, SB_ROW_MAJOR, SB_TYPE_BF16, SB_TYPE_F32, 4}, SB_BAD_TYPE},
        {{4, 8, 32, SB_ROW_MAJOR, SB_TYPE_F32, SB_TYPE_Q4_0, 4}, SB_BAD_TYPE},
        {{SIZE_MAX - 1, 1, 4, SB_ROW_MAJOR, SB_TYPE_F32, SB_TYPE_F32, 4}, SB_SIZE_OVERFLOW},
        {{4, SIZE_MAX / 16 + 1, 16, SB_COLUMN_MAJOR, SB_TYPE_F32, SB_TYPE_F32, 4}, SB_SIZE_OVERFLOW},
    };
    const float src[32] = {0};
    float dst[32];
    poison(dst, sizeof dst);
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        assert_status(sb_matrix_to_panels(src, dst, &refused[i].packing), refused[i].status);
        assert_status(sb_panels_to_matrix(src, dst, &refused[i].packing), refused[i].status);
        if (refused[i].status == SB_SIZE_OVERFLOW)
            cr_assert_eq(sb_panels_size(&refused[i].packing), SIZE_MAX);
    }
    assert_status(sb_matrix_to_panels(src, dst, NULL), SB_NULL_POINTER);
    cr_assert(is_poisoned(dst, sizeof dst));
}
