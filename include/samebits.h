/* samebits: SIMD kernels for inference engines, with the same bits on every CPU.
 *
 * Every function keeps this contract.
 *
 * Bits.    The output depends on the input alone: not on the CPU, the vector length, alignment, position in
 *          the array, how the caller splits the work, or the caller's floating-point mode, which a call
 *          leaves as it found it. Sticky exception flags may be raised; nothing traps.
 * NaN.     Conversions keep a NaN's sign and top payload bits. Any NaN that comes out of arithmetic is
 *          0x7FC00000, or 0x7E00 in f16.
 * Memory.  No byte outside the caller's buffers is read or written. Element alignment is enough, and
 *          quantised data may sit at any address. `n` counts elements, and zero succeeds. An elementwise
 *          function works in place when the widths are equal; no other overlap is allowed.
 * Process. Nothing allocates, logs, starts a thread, aborts or needs initialising. Any thread may call.
 * Errors.  A function that refuses its arguments says why in an sb_status and leaves the output untouched.
 *          A size query returns SIZE_MAX for arguments that would be refused.
 */
#ifndef SAMEBITS_H
#define SAMEBITS_H

#include "samebits/activation.h"
#include "samebits/affine.h"
#include "samebits/base.h"
#include "samebits/convert.h"
#include "samebits/dequant.h"
#include "samebits/gate.h"
#include "samebits/limb.h"
#include "samebits/lookup.h"
#include "samebits/matmul.h"
#include "samebits/panel.h"
#include "samebits/quant.h"
#include "samebits/requant.h"
#include "samebits/vector.h"

#endif
