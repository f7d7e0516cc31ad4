/* Everything that a harness can call: KLEE's calls, those of the SV-COMP convention, those for proofs, and those
 * of the models of networks and firmware. */
#ifndef EVERYPATH_H
#define EVERYPATH_H

#include <everypath/firmware.h>
#include <everypath/model.h>
#include <everypath/network.h>
#include <klee/klee.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Each call gives a new input, which may be any value of its type. */
#ifdef __cplusplus
bool __VERIFIER_nondet_bool(void);
#else
__extension__ _Bool __VERIFIER_nondet_bool(void);
#endif
char __VERIFIER_nondet_char(void);
unsigned char __VERIFIER_nondet_uchar(void);
short __VERIFIER_nondet_short(void);
unsigned short __VERIFIER_nondet_ushort(void);
int __VERIFIER_nondet_int(void);
unsigned __VERIFIER_nondet_uint(void);
unsigned __VERIFIER_nondet_unsigned(void);
long __VERIFIER_nondet_long(void);
unsigned long __VERIFIER_nondet_ulong(void);
long long __VERIFIER_nondet_longlong(void);
unsigned long long __VERIFIER_nondet_ulonglong(void);
size_t __VERIFIER_nondet_size_t(void);
uint8_t __VERIFIER_nondet_u8(void);
uint16_t __VERIFIER_nondet_u16(void);
uint32_t __VERIFIER_nondet_u32(void);
uint64_t __VERIFIER_nondet_u64(void);
float __VERIFIER_nondet_float(void);
double __VERIFIER_nondet_double(void);
#ifdef __SIZEOF_INT128__
__int128_t __VERIFIER_nondet_int128(void);
__uint128_t __VERIFIER_nondet_uint128(void);
#endif

/* Excludes the inputs that make `condition` zero. */
void __VERIFIER_assume(int condition);

/* Reaching this call is a bug. */
void reach_error(void);

/* In the proof that calls this, `spec` stands in for `function`. The spec is proved first. It is a function without
 * parameters whose name ends in _spec, and which calls `function` once. */
#define everypath_use_spec(function, spec) __everypath_use_spec((void (*)(void))(function), (void (*)(void))(spec))

/* Likewise, but the spec is taken on trust, and the verdict says so. */
#define everypath_assume_spec(function, spec) \
    __everypath_assume_spec((void (*)(void))(function), (void (*)(void))(spec))

/* Proves a loop by induction: `while (everypath_invariant(i <= n) && i < n)`. Its value is 1. Only `verify` evaluates
 * the condition, which must have no effects. */
#define everypath_invariant(condition) __everypath_induction(condition, 0, 0)

/* Also proves that the loop ends: the measure, as an unsigned number, is less after each round. */
#define everypath_invariant_decreasing(condition, measure) __everypath_induction(condition, 1, measure)

/* The rest serves those macros, and is not to be called. */
#define __everypath_induction(condition, has_measure, measure)                             \
    (__everypath_is_proving()                                                              \
         ? (__everypath_check_invariant(!!(condition), has_measure, (uint64_t)(measure)),  \
            __everypath_assume_invariant(!!(condition), has_measure, (uint64_t)(measure))) \
         : (void)0,                                                                        \
     1)
void __everypath_use_spec(void (*function)(void), void (*spec)(void));
void __everypath_assume_spec(void (*function)(void), void (*spec)(void));
int __everypath_is_proving(void);
void __everypath_check_invariant(int holds, int has_measure, uint64_t measure);
void __everypath_assume_invariant(int holds, int has_measure, uint64_t measure);

#ifdef __cplusplus
}
#endif

#endif
