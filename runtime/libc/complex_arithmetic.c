/* The helpers that the compiler calls for `*` and `/` on complex numbers, and their parts. */
#include "libc.h"

/* The native helpers round each product. */
#pragma STDC FP_CONTRACT OFF

#define REAL float
#define NAME(name) name##f
#define MULTIPLY __mulsc3
#define DIVIDE __divsc3
#include "complex_arithmetic.h"

#define REAL double
#define NAME(name) name
#define MULTIPLY __muldc3
#define DIVIDE __divdc3
#include "complex_arithmetic.h"

#define REAL long double
#define NAME(name) name##l
#if __LDBL_MANT_DIG__ == 64
#define MULTIPLY __mulxc3
#define DIVIDE __divxc3
#else
#define MULTIPLY __multc3
#define DIVIDE __divtc3
#endif
#include "complex_arithmetic.h"
