/* The functions of <math.h> that have one right answer. Their results stay symbolic. */
#include "libc.h"

#ifdef __aarch64__
enum { ILOGB_OF_ZERO = -INT_MAX, ILOGB_OF_NAN = INT_MAX };
#else
enum { ILOGB_OF_ZERO = -INT_MAX - 1, ILOGB_OF_NAN = -INT_MAX - 1 };
#endif

static int clamp(int64_t value, int bound) {
    return select_int(value > bound, bound, select_int(value < -bound, -bound, value));
}

#define REAL float
#define NAME(name) name##f
#define LIMIT(name) __FLT_##name##__
#define SELECT __everypath_select_float
#define TOP_HALFWORD 1
#define FIELD_SHIFT 7
#include "math_exact.h"

#define REAL double
#define NAME(name) name
#define LIMIT(name) __DBL_##name##__
#define SELECT __everypath_select_double
#define TOP_HALFWORD 3
#define FIELD_SHIFT 4
#include "math_exact.h"

#define REAL long double
#define NAME(name) name##l
#define LIMIT(name) __LDBL_##name##__
#define SELECT __everypath_select_long_double
#define TOP_HALFWORD (__LDBL_MANT_DIG__ == 53 ? 3 : __LDBL_MANT_DIG__ == 64 ? 4 : 7)
#define FIELD_SHIFT (__LDBL_MANT_DIG__ == 53 ? 4 : 0)
#include "math_exact.h"
