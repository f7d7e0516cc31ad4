/* Everything that a harness can call: KLEE's calls, and those of the SV-COMP convention. */
#ifndef EVERYPATH_H
#define EVERYPATH_H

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

#ifdef __cplusplus
}
#endif

#endif
