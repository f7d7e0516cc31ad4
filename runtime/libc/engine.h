/* What the engine provides to the library. None of these functions has a body. */
#ifndef RUNTIME_ENGINE_H
#define RUNTIME_ENGINE_H

#include <stddef.h>
#include <stdint.h>

void *malloc(size_t size);
void *realloc(void *block, size_t size);
void *memalign(size_t alignment, size_t size);
void free(void *block);

/* Symbolic lengths do not fork. */
void *memcpy(void *destination, const void *source, size_t size);
void *memmove(void *destination, const void *source, size_t size);
void *memset(void *destination, int byte, size_t size);

_Noreturn void abort(void);

void __everypath_run_destructors(void);
_Noreturn void __everypath_exit(int status);
/* Ends the path with no check for leaks. */
_Noreturn void __everypath_exit_at_once(int status);

/* Looks for leaks in this process, as at an exit. */
void __everypath_check_leaks(void);

/* Cuts the path. */
_Noreturn void __everypath_unsupported(const char *reason);

/* Lists a limit of the model in the summary, once. */
void __everypath_assumes(const char *limit);

void klee_make_symbolic(void *address, size_t size, const char *name);
int klee_range(int begin, int end, const char *name);
void klee_assume(uintptr_t condition);

/* The contents of a file, folder or link of the host that the user gave, or null past the last.
 * Folders come before what they hold, and an empty path stands for standard input. */
const void *__everypath_given_file(int index, const char **path, unsigned *mode, size_t *size);

/* Zeroed memory that all processes of the path share. It is never a leak. */
void *__everypath_shared_allocate(size_t size);
void __everypath_shared_free(void *block);

/* Makes a suspended copy of the process, in which the call will return 0, and returns its number.
 * The first process is 0. */
int __everypath_fork(void);
/* These run another process. The first suspends the caller, and the second drops it. */
void __everypath_switch(int process);
_Noreturn void __everypath_end_process(int next);

int __everypath_process_number(void);

/* Output to descriptor 1 or 2. Neither symbolic bytes nor a symbolic size fork. */
void __everypath_write(int descriptor, const void *bytes, size_t size);

/* Output to descriptor 1 waits as it would in the buffer of a native `stdout`. */
enum buffering { BUFFER_NOTHING, BUFFER_LINES, BUFFER_ALL };
void __everypath_buffer_output(enum buffering from_now_on, int flush_first);

/* A comparison of two programs wants their files listed, at the start and at the exit. The first
 * call says whether it does. The second takes the number that it gave for the folder, or 0 for the
 * root. Of `size` bytes, those after the `stored` ones are zero. */
int __everypath_begin_listing(void);
uint64_t __everypath_list_file(uint64_t folder, const void *name, uint64_t longest, unsigned mode,
                               const void *bytes, uint64_t stored, uint64_t size);

/* These act, and are checked, only where `condition` holds. A load gives 0 elsewhere. */
void __everypath_put_if(int condition, int descriptor, unsigned char byte);
unsigned char __everypath_load_if(int condition, const void *address);
void __everypath_store_if(int condition, void *address, unsigned char byte);

void __everypath_check_overlap(const void *first, size_t first_size, const void *second,
                               size_t second_size);

/* Lists a sentence among the assumptions in the summary. */
void __everypath_assumes(const char *sentence);

/* Narrows a symbolic value to one of its values, which makes the run incomplete. */
uint64_t __everypath_fix(uint64_t value, const char *reason);

/* `condition ? then : otherwise`, without the fork. */
int __everypath_select_int(int condition, int then, int otherwise);
size_t __everypath_select_size(int condition, size_t then, size_t otherwise);
uint64_t __everypath_select_u64(int condition, uint64_t then, uint64_t otherwise);
void *__everypath_select_pointer(int condition, const void *then, const void *otherwise);
float __everypath_select_float(int condition, float then, float otherwise);
double __everypath_select_double(int condition, double then, double otherwise);
long double __everypath_select_long_double(int condition, long double then, long double otherwise);

/* The inexact functions of <math.h>. They fix a symbolic argument. */
#define EVERY_INEXACT_UNARY(ONE)                                                                 \
    ONE(sin) ONE(cos) ONE(tan) ONE(asin) ONE(acos) ONE(atan) ONE(sinh) ONE(cosh) ONE(tanh)       \
    ONE(asinh) ONE(acosh) ONE(atanh) ONE(exp) ONE(exp2) ONE(exp10) ONE(expm1) ONE(log) ONE(log2) \
    ONE(log10) ONE(log1p) ONE(cbrt) ONE(erf) ONE(erfc) ONE(tgamma) ONE(lgamma)
#define EVERY_INEXACT_BINARY(ONE) ONE(atan2) ONE(pow) ONE(hypot) ONE(remainder)
#define DECLARE_UNARY(name)                   \
    double __everypath_libm_##name(double x); \
    float __everypath_libm_##name##f(float x);
#define DECLARE_BINARY(name)                            \
    double __everypath_libm_##name(double x, double y); \
    float __everypath_libm_##name##f(float x, float y);
EVERY_INEXACT_UNARY(DECLARE_UNARY)
EVERY_INEXACT_BINARY(DECLARE_BINARY)

int __everypath_has_concrete_inputs(void);
int __everypath_is_symbolic_int(int value);
int __everypath_is_symbolic_size(size_t value);
int __everypath_is_symbolic_u64(uint64_t value);

/* -1 until a thread has been created. */
int __everypath_thread_number(void);

#endif
