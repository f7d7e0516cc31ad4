/* The calls that KLEE harnesses make. The engine implements them, and so does the replay library. */
#ifndef EVERYPATH_KLEE_H
#define EVERYPATH_KLEE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Inputs. */

/* Lets the `size` bytes at `address` hold any value. Tests list them under `name`. */
void klee_make_symbolic(void *address, size_t size, const char *name);
/* Any int. */
int klee_int(const char *name);
/* Any int from `begin` up to, but not including, `end`. */
int klee_range(int begin, int end, const char *name);
/* Any number below `count`. */
uintptr_t klee_choose(uintptr_t count);
/* Excludes the inputs that make `condition` zero. */
void klee_assume(uintptr_t condition);
/* Asks for tests in which `condition` holds, without excluding any input. */
void klee_prefer_cex(void *object, uintptr_t condition);
void klee_posix_prefer_cex(void *object, uintptr_t condition);

/* Ending a path. */

/* Reports a bug when `condition` can be false. NDEBUG does not remove it. */
#define klee_assert(condition) \
    ((condition) ? (void)0 : __assert_fail(#condition, __FILE__, __LINE__, __extension__ __func__))

/* <assert.h> hides this under NDEBUG. C++ needs both declarations to agree on exceptions. */
__attribute__((__noreturn__)) void __assert_fail(const char *condition, const char *file,
                                                 unsigned int line, const char *function)
#if defined __cplusplus && __cplusplus >= 201103L
    noexcept
#elif defined __cplusplus
    throw()
#endif
    ;

__attribute__((__noreturn__)) void klee_abort(void);
/* Ends the path at once, without running exit handlers. */
__attribute__((__noreturn__)) void klee_silent_exit(int status);
/* Reports a bug in the harness's own words. */
__attribute__((__noreturn__)) void klee_report_error(const char *file, int line,
                                                     const char *message, const char *suffix);

/* Questions to the engine. */

/* Whether `value` depends on an input. Never true in a replay. */
unsigned klee_is_symbolic(uintptr_t value);
/* Whether the program runs natively on a recorded test. */
unsigned klee_is_replay(void);
/* One value that the argument can have on this path. */
float klee_get_valuef(float value);
double klee_get_valued(double value);
long klee_get_valuel(long value);
long long klee_get_valuell(long long value);
int32_t klee_get_value_i32(int32_t value);
int64_t klee_get_value_i64(int64_t value);
/* The size of the object that `pointer` points into. */
size_t klee_get_obj_size(void *pointer);
int klee_get_errno(void);

/* Memory. */

/* Makes an object at a fixed address, as for a device's registers. */
void klee_define_fixed_object(void *address, size_t size);
/* Reports a bug unless all `size` bytes at `address` may be accessed. */
void klee_check_memory_access(const void *address, size_t size);
void klee_mark_global(void *object);

/* Steering the search. */

void klee_set_forking(unsigned enabled);
void klee_open_merge(void);
void klee_close_merge(void);

/* Messages for the harness's author. They are not part of the program's output. */

void klee_print_expr(const char *label, ...);
void klee_print_range(const char *label, int value);
void klee_stack_trace(void);
void klee_warning(const char *message);
void klee_warning_once(const char *message);

#ifdef __cplusplus
}
#endif

#endif
