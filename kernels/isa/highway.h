/* Includes Highway for exactly one target, with 128-bit vectors, whatever else the compiler's flags allow.
 * Nothing in it refers to libhwy or to the C++ runtime. */
#ifndef SB_KERNELS_ISA_HIGHWAY_H
#define SB_KERNELS_ISA_HIGHWAY_H

#include "kernels/kernel.h"

#if defined(__x86_64__)
#ifndef __SSE4_2__
#error "the portable tier needs -msse4.2 on x86-64"
#endif
#define HWY_BASELINE_TARGETS HWY_SSE4
/* SB_CPU_SSE4 does not cover these two, and Nehalem lacks them. */
#define HWY_DISABLE_PCLMUL_AES
#elif defined(__aarch64__)
#define HWY_BASELINE_TARGETS HWY_NEON
/* Where Highway can ask the OS, it compiles its NEON target for the optional crypto extension. */
#define TOOLCHAIN_MISS_SYS_AUXV_H
#elif defined(__wasm__)
#ifndef __wasm_simd128__
#error "the portable tier needs -msimd128 on WebAssembly"
#endif
#define HWY_BASELINE_TARGETS HWY_WASM
#else
#define HWY_BASELINE_TARGETS HWY_EMU128
/* Highway avoids this target before gcc 12.3, for a fault in type-based alias analysis (gcc bug 106187). We
 * compile without that analysis. */
#define HWY_BROKEN_EMU128 0
#endif
#define HWY_COMPILE_ONLY_STATIC
/* Its assertions call libhwy. */
#define HWY_IS_DEBUG_BUILD 0
/* Without optimisation its inline functions become weak symbols. In a namespace of our own, the linker cannot
 * exchange them with a host program's copies, which may be compiled for another CPU. */
#define hwy sb_highway

#include <hwy/highway.h>

static_assert(HWY_TARGET == HWY_BASELINE_TARGETS, "Highway chose another target than the one asked for");

#if HWY_TARGET == HWY_WASM && !HWY_HAVE_FLOAT64
#include "kernels/isa/highway_wasm.h"
#endif

namespace hn = hwy::HWY_NAMESPACE;

/* An emulated operation is a loop over an array. With all of them inlined and unrolled, gcc needs minutes and
 * gigabytes for one file, so here the compiler decides. */
#if HWY_TARGET == HWY_EMU128
#undef SB_INLINE
#undef SB_UNROLL
#define SB_INLINE static inline
#define SB_UNROLL(times)
#endif

/* The loops that this tier shares with the others are C. */
#define _Alignas alignas
#define _Static_assert static_assert
#define restrict __restrict

#endif
