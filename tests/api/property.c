/* Any call, with any arguments, either equals the reference or is refused and leaves the output alone. */
#include "tests/api/trial.h"
#include "tests/check/harness/hostile.h"

enum { TRIALS_PER_CALL = 300 };

static bool is_refusal(sb_status status) {
    return status != SB_OK && status < SB_NOT_FINITE;
}

static sb_status attempt(trial_call *call, trial *t, sb_tier_set tiers, sb_fp_mode mode) {
    poison(t->output, TRIAL_BYTES);
    poison(t->scratch, TRIAL_BYTES);
    sb_force_tiers(tiers);
    sb_fp_set(mode);
    const sb_status status = call(t);
    sb_fp_set(SB_FP_DEFAULT);
    return status;
}

/* Returns what is wrong, or null. */
static const char *judge(trial_call *call, uint64_t seed, sb_tier_set allowed, const uint8_t *inputs,
                         size_t *refusals) {
    static _Alignas(64) uint8_t expected[TRIAL_BYTES], got[TRIAL_BYTES], scratch[TRIAL_BYTES];
    trial reference = {.random = {seed}, .inputs = inputs, .output = expected, .scratch = scratch};
    trial other = reference;
    other.output = got;
    const sb_status status = attempt(call, &reference, SB_TIER_BIT(SB_TIER_scalar), SB_FP_DEFAULT);
    const sb_tier cap = (sb_tier)(seed % (sb_best_tier(allowed) + 1));
    const sb_fp_mode mode = hostile_mode(seed / SB_TIER_COUNT % hostile_mode_count);

    if (attempt(call, &other, sb_tiers_up_to(allowed, cap), mode) != status ||
        memcmp(got, expected, TRIAL_BYTES) != 0)
        return "differs from the reference";
    if (!is_refusal(status))
        return reference.invalid && !reference.empty ? "accepted an invalid argument" : NULL;
    ++*refusals;
    if (!reference.invalid && status != SB_UNSUPPORTED)
        return sb_status_string(status);
    return is_poisoned(got, TRIAL_BYTES) ? NULL : "wrote before it refused";
}

Test(property, every_call_equals_the_reference_or_refuses) {
    /* Half of the trials get finite floats, which a quantiser or a sum does not turn into one NaN. */
    static _Alignas(64) float inputs[2][TRIAL_BYTES / sizeof(float)];
    fill_edgy_f32(&(rng){1}, inputs[0], COUNT_OF(inputs[0]));
    fill_typical_f32(&(rng){2}, inputs[1], COUNT_OF(inputs[1]));

    const sb_tier_set allowed = sb_tiers();
    size_t refusals = 0;
    for (size_t c = 0; c < trial_call_count; c++) {
        for (size_t i = 0; i < TRIALS_PER_CALL; i++) {
            const char *fault =
                judge(trial_calls[c], mix64(c << 20 | i), allowed, (const uint8_t *)inputs[i % 2], &refusals);
            if (fault)
                cr_assert_fail("call %zu, trial %zu: %s", c, i, fault);
        }
    }
    const size_t trials = trial_call_count * TRIALS_PER_CALL;
    cr_assert(refusals > trials / 20 && refusals < trials / 2, "%zu of %zu were refused", refusals, trials);
}
