/* The operations on 64-bit lanes that we use and that Highway 1.0.3 has on every target but WebAssembly. */
#ifndef SB_KERNELS_ISA_HIGHWAY_WASM_H
#define SB_KERNELS_ISA_HIGHWAY_WASM_H

namespace hwy::HWY_NAMESPACE {

HWY_API Vec128<double> Set(Full128<double>, double value) {
    return {wasm_f64x2_splat(value)};
}

HWY_API Vec128<double> operator+(Vec128<double> a, Vec128<double> b) {
    return {wasm_f64x2_add(a.raw, b.raw)};
}

HWY_API Vec128<double> operator-(Vec128<double> a, Vec128<double> b) {
    return {wasm_f64x2_sub(a.raw, b.raw)};
}

HWY_API Vec128<double> operator*(Vec128<double> a, Vec128<double> b) {
    return {wasm_f64x2_mul(a.raw, b.raw)};
}

HWY_API Vec128<double> PromoteTo(Full128<double>, Vec64<float> two) {
    return {wasm_f64x2_promote_low_f32x4(two.raw)};
}

HWY_API Vec64<float> DemoteTo(Full64<float>, Vec128<double> two) {
    return {wasm_f32x4_demote_f64x2_zero(two.raw)};
}

HWY_API Vec128<uint64_t> operator>>(Vec128<uint64_t> v, Vec128<uint64_t> counts) {
    return {wasm_u64x2_make(wasm_u64x2_extract_lane(v.raw, 0) >> wasm_u64x2_extract_lane(counts.raw, 0),
                            wasm_u64x2_extract_lane(v.raw, 1) >> wasm_u64x2_extract_lane(counts.raw, 1))};
}

} // namespace hwy::HWY_NAMESPACE

#endif
