/* Shared by the whole library, which runs inside the engine in place of glibc.
 *
 * Every `if`, `&&`, `||` and `?:` on symbolic data forks a path. Code that may see such data
 * computes with `&`, `|` and the `select_` functions instead, on flags that are exactly 0 or 1.
 * It also touches only the bytes that glibc may touch, since a bad access is reported as the
 * program's bug. */
#ifndef RUNTIME_LIBC_H
#define RUNTIME_LIBC_H

#include "engine.h"
#include "error_numbers.h"

/* Gives a shared function a reserved symbol. A program may define its own `strlen` or `write`, and
 * that must not change `printf`, so the library never calls itself by a public name. */
#define PRIVATE(name) __asm__("__runtime_" #name)

#define load_if __everypath_load_if
#define store_if __everypath_store_if
#define select_int __everypath_select_int
#define select_size __everypath_select_size
#define select_u64 __everypath_select_u64
#define select_pointer __everypath_select_pointer
#define is_symbolic_int __everypath_is_symbolic_int
#define is_symbolic_size __everypath_is_symbolic_size
#define is_symbolic_u64 __everypath_is_symbolic_u64

typedef __PTRDIFF_TYPE__ ssize_t;

#define INT_MAX __INT_MAX__
#define LONG_MAX __LONG_MAX__
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

extern _Thread_local int errno PRIVATE(errno);

/* The test of a loop that builds terms: whether a step is needed for any input. `alive` says which
 * inputs need it, and the loop's body guards its effects by that. */
int goes_on(int alive, size_t step) PRIVATE(goes_on);

/* False only for a concrete 0. It never forks. */
int may_hold(int condition) PRIVATE(may_hold);

/* Makes a value from `least` to `most` concrete, with one path for each that it can have. */
int fork_on_value(int value, int least, int most) PRIVATE(fork_on_value);

/* Sets errno where `condition` holds. */
void fail_if(int condition, int error) PRIVATE(fail_if);

/* Sets errno, and returns -1. */
int fail(int error) PRIVATE(fail);

/* `realloc` for the library's own needs, which never fails. */
void *resize_block(void *block, size_t size) PRIVATE(resize_block);

/* Ends the program as glibc's `_FORTIFY_SOURCE` checks do, unless `needed` bytes are `available`. */
void require_room(size_t needed, size_t available) PRIVATE(require_room);

size_t string_length(const char *text, size_t limit) PRIVATE(string_length);
int string_compare(const char *left, const char *right, size_t limit) PRIVATE(string_compare);
char *string_duplicate(const char *text) PRIVATE(string_duplicate);

/* Counts from 0 in a run of strings that lie end to end. */
const char *nth_string(const char *strings, int index) PRIVATE(nth_string);

const char *error_text(int error) PRIVATE(error_text);

extern char *program_invocation_name, *program_invocation_short_name;
void name_program(char *name) PRIVATE(name_program);

extern char **environ;
char *environment_value(const char *name) PRIVATE(environment_value);

/* Classes of the C locale. Each evaluates its argument more than once. */
#define IS_BETWEEN(c, first, last) ((unsigned)(c) - (first) <= (unsigned)((last) - (first)))
#define IS_DIGIT(c) IS_BETWEEN(c, '0', '9')
#define IS_UPPER(c) IS_BETWEEN(c, 'A', 'Z')
#define IS_LOWER(c) IS_BETWEEN(c, 'a', 'z')
#define IS_ALPHA(c) (IS_UPPER(c) | IS_LOWER(c))
#define IS_SPACE(c) (((c) == ' ') | IS_BETWEEN(c, '\t', '\r'))
#define IS_GRAPH(c) IS_BETWEEN(c, '!', '~')
#define IS_PRINT(c) IS_BETWEEN(c, ' ', '~')
#define IS_ALNUM(c) (IS_ALPHA(c) | IS_DIGIT(c))
#define IS_XDIGIT(c) (IS_DIGIT(c) | IS_BETWEEN(c, 'a', 'f') | IS_BETWEEN(c, 'A', 'F'))
#define IS_BLANK(c) (((c) == ' ') | ((c) == '\t'))
#define IS_CNTRL(c) (IS_BETWEEN(c, 0, 31) | ((c) == 127))
#define IS_PUNCT(c) (IS_GRAPH(c) & !IS_ALNUM(c))
#define TO_LOWER(c) ((c) | IS_UPPER(c) << 5)
#define TO_UPPER(c) ((c) ^ IS_LOWER(c) << 5)

#endif
