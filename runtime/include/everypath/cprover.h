/* CBMC's own names. `--cbmc` includes this before each file, so it includes nothing itself. */
#ifndef EVERYPATH_CPROVER_H
#define EVERYPATH_CPROVER_H
#pragma GCC system_header

#define __CPROVER 1
#define __CPROVER__ 1

#define __CPROVER_size_t __SIZE_TYPE__
#define __CPROVER_ssize_t __PTRDIFF_TYPE__
#define __CPROVER_bool _Bool

void __CPROVER_assume(_Bool condition);
void __CPROVER_assert(_Bool condition, const char *description);
#define __CPROVER_precondition __CPROVER_assert
#define __CPROVER_postcondition __CPROVER_assert

_Bool __CPROVER_r_ok(const volatile void *pointer, __CPROVER_size_t size);
_Bool __CPROVER_w_ok(const volatile void *pointer, __CPROVER_size_t size);
#define __CPROVER_rw_ok __CPROVER_w_ok
_Bool __CPROVER_DYNAMIC_OBJECT(const volatile void *pointer);
__CPROVER_size_t __CPROVER_OBJECT_SIZE(const volatile void *pointer);
/* The address at which the object starts. */
__CPROVER_size_t __CPROVER_POINTER_OBJECT(const volatile void *pointer);

/* Makes the bytes from `first` up to `end` inputs, unless the pointer is null. `size` is their number if it is the
 * same in every run, and otherwise 0. */
void __everypath_unset(const volatile void *pointer, __UINT64_TYPE__ first, __UINT64_TYPE__ end, __UINT64_TYPE__ size,
                       const char *name);

#define __everypath_helper static __inline__ __attribute__((always_inline, nodebug, unused))

__everypath_helper _Bool __CPROVER_same_object(const volatile void *first, const volatile void *second) {
    return __CPROVER_POINTER_OBJECT(first) == __CPROVER_POINTER_OBJECT(second);
}

__everypath_helper __CPROVER_ssize_t __CPROVER_POINTER_OFFSET(const volatile void *pointer) {
    return (__CPROVER_ssize_t)((__CPROVER_size_t)pointer - __CPROVER_POINTER_OBJECT(pointer));
}

__everypath_helper void __CPROVER_havoc_slice(void *pointer, __CPROVER_size_t size) {
    __CPROVER_assert(!size | __CPROVER_w_ok(pointer, size), "the slice to havoc is writable");
    __everypath_unset(pointer, 0, size, 0, "havoc_slice");
}

__everypath_helper void __CPROVER_havoc_object(void *pointer) {
    char *start = (char *)pointer - __CPROVER_POINTER_OFFSET(pointer);
    __everypath_unset(start, 0, __CPROVER_OBJECT_SIZE(pointer), 0, "havoc_object");
}

/* These serve only CBMC's traces, its coverage reports and its threads. */
__everypath_helper void __CPROVER_cover(_Bool condition) {}
__everypath_helper void __CPROVER_atomic_begin(void) {}
__everypath_helper void __CPROVER_atomic_end(void) {}
__everypath_helper void __CPROVER_input(const char *name, ...) {}
__everypath_helper void __CPROVER_output(const char *name, ...) {}
__everypath_helper void __CPROVER_printf(const char *format, ...) {}

#define __everypath_overflows(test, type, left, right) test((type)(left), (type)(right), &(type){0})
#define __CPROVER_overflow_plus(left, right) \
    __everypath_overflows(__builtin_add_overflow, __typeof__((left) + (right)), left, right)
#define __CPROVER_overflow_minus(left, right) \
    __everypath_overflows(__builtin_sub_overflow, __typeof__((left) - (right)), left, right)
#define __CPROVER_overflow_mult(left, right) \
    __everypath_overflows(__builtin_mul_overflow, __typeof__((left) * (right)), left, right)
#define __CPROVER_overflow_unary_minus(value) __CPROVER_overflow_minus(0, value)

/* Models of libc for CBMC define these, which clang does not allow. */
#define __builtin___memcpy_chk __memcpy_chk
#define __builtin___memmove_chk __memmove_chk
#define __builtin___memset_chk __memset_chk

void __everypath_unsupported(const char *what);

/* Each __CPROVER_uninterpreted_* function calls this with a new input. It gives the result of the first call that had
 * the same function and arguments. */
__attribute__((weak, nodebug)) __UINT64_TYPE__ __everypath_first_result(const void *function, __UINT64_TYPE__ result,
                                                                        __UINT64_TYPE__ first, __UINT64_TYPE__ second,
                                                                        __UINT64_TYPE__ third, __UINT64_TYPE__ fourth) {
    static struct {
        const void *function;
        __UINT64_TYPE__ result, first, second, third, fourth;
    } calls[64];
    static unsigned count;
    unsigned index;
    if (count == 64)
        __everypath_unsupported("over 64 calls of __CPROVER_uninterpreted_ functions on one path");
    for (index = 0; index < count; index++) {
        __UINT64_TYPE__ is_same = (calls[index].function == function) & (calls[index].first == first) &
                                  (calls[index].second == second) & (calls[index].third == third) &
                                  (calls[index].fourth == fourth);
        result = (calls[index].result & -is_same) | (result & (is_same - 1));
    }
    calls[count].function = function, calls[count].result = result;
    calls[count].first = first, calls[count].second = second, calls[count].third = third, calls[count].fourth = fourth;
    count++;
    return result;
}

#endif
