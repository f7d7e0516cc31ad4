/* Link this into a native build of a harness, and set KTEST_FILE, to run it on a recorded test.
 *
 * When the test does not fit the program, one line starting with "everypath-replay:" goes to
 * standard error and the status is 125. The file includes none of everypath's headers, so that it
 * can be dropped into any build. `everypath replay` sets EVERYPATH_REPLAY to `buffered` or
 * `unbuffered`, and leaves the objects of the symbolic environment out of the test. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Harnesses often bring their own definitions of these calls, which must win. */
#define REPLACEABLE __attribute__((weak))

enum { MISMATCH_STATUS = 125, NEWEST_VERSION = 3 };

struct bytes {
    const unsigned char *start;
    size_t size;
};

static struct {
    int opened;
    /* A child may end before its parent has taken every object. */
    pid_t first_process;
    const char *path;
    struct bytes unread;
    uint32_t object_count;
    uint32_t objects_taken;
} test;

__attribute__((noreturn, format(printf, 1, 2))) static void mismatch(const char *format, ...) {
    va_list arguments;
    fflush(NULL);
    fputs("everypath-replay: ", stderr);
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    fflush(stderr);
    _exit(MISMATCH_STATUS);
}

__attribute__((noreturn)) static void damaged(const char *fault) {
    mismatch("%s is not a valid .ktest file: %s", test.path, fault);
}

static struct bytes read_bytes(size_t size) {
    struct bytes bytes = {test.unread.start, size};
    if (size > test.unread.size)
        damaged("it ends too early");
    test.unread.start += size;
    test.unread.size -= size;
    return bytes;
}

static uint32_t read_number(void) {
    const unsigned char *at = read_bytes(4).start;
    return (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
}

static struct bytes read_string(void) {
    return read_bytes(read_number());
}

/* A mapping keeps the test off the heap, where a leak checker would have to account for it. */
static struct bytes map_file(const char *path) {
    struct stat status;
    struct bytes file;
    int descriptor = open(path, O_RDONLY);
    if (descriptor < 0 || fstat(descriptor, &status) != 0)
        mismatch("cannot open %s, which KTEST_FILE names: %m", path);
    if (!S_ISREG(status.st_mode) || status.st_size == 0)
        damaged("it is empty or not a regular file");
    file.size = (size_t)status.st_size;
    file.start = mmap(NULL, file.size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (file.start == MAP_FAILED)
        mismatch("cannot read %s, which KTEST_FILE names: %m", path);
    close(descriptor);
    return file;
}

static void read_header(void) {
    const char *magic;
    uint32_t version, arguments;
    for (magic = "KTEST"; *magic; magic++)
        if (*read_bytes(1).start != (unsigned char)*magic)
            damaged("it does not start with KTEST");
    version = read_number();
    if (version == 0 || version > NEWEST_VERSION)
        damaged("its version is unknown");
    for (arguments = read_number(); arguments > 0; arguments--)
        read_string();
    if (version >= 2)
        read_bytes(8);
    test.object_count = read_number();
}

/* Damage is reported before the program starts, so that it is never taken for the program's bug. */
static void check_objects(void) {
    struct bytes objects = test.unread;
    uint32_t index;
    for (index = 0; index < test.object_count; index++) {
        read_string();
        read_string();
    }
    if (test.unread.size != 0)
        damaged("bytes follow its last object");
    test.unread = objects;
}

/* Under `everypath replay`, the program sees only the variables that it had in the engine. */
static void hide_own_variables(void) {
    static const char *const names[] = {"EVERYPATH_REPLAY", "KTEST_FILE",   "ASAN_OPTIONS",
                                        "LSAN_OPTIONS",     "MSAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS"};
    size_t index;
    for (index = 0; index < sizeof names / sizeof *names; index++)
        unsetenv(names[index]);
}

static void flush_streams(void) {
    fflush(NULL);
}

__attribute__((constructor(101))) static void open_test(void) {
    int saved_errno = errno;
    const char *mode = getenv("EVERYPATH_REPLAY");
    if (test.opened)
        return;
    test.opened = 1;
    test.first_process = getpid();
    /* Output written before a crash is part of the result. Where no crash is expected, buffering
     * stays as it is in any native run. */
    if (!mode || *mode != 'b')
        setvbuf(stdout, NULL, _IONBF, 0);
    /* A report of leaks ends the process before the C library has flushed. */
    if (getenv("ASAN_OPTIONS"))
        atexit(flush_streams);
    test.path = getenv("KTEST_FILE");
    if (mode)
        hide_own_variables();
    if (test.path) {
        test.unread = map_file(test.path);
        read_header();
        check_objects();
    }
    errno = saved_errno;
}

__attribute__((destructor(101))) static void close_test(void) {
    if (test.objects_taken < test.object_count && getpid() == test.first_process)
        mismatch("the program took %u of the %u objects in %s; was the test made for another build?",
                 test.objects_taken, test.object_count, test.path);
}

static void take_object(void *address, size_t size, const char *name) {
    struct bytes data;
    size_t index;
    open_test();
    if (!name)
        name = "unnamed";
    if (!test.path)
        mismatch("the program asks for `%s`; set KTEST_FILE to a .ktest file", name);
    if (test.objects_taken == test.object_count)
        mismatch("the program asks for `%s`, but all %u objects in %s are used up", name,
                 test.object_count, test.path);
    read_string();
    data = read_string();
    test.objects_taken++;
    if (data.size != size)
        mismatch("the program asks for %zu bytes for `%s`, but object %u in %s has %zu", size, name,
                 test.objects_taken, test.path, data.size);
    for (index = 0; index < size; index++)
        ((unsigned char *)address)[index] = data.start[index];
}

/* For Rust's SDK. Exported C tests take only the calls after these. */
REPLACEABLE size_t __everypath_input_count(void) { return test.objects_taken; }
REPLACEABLE void __everypath_made(const void *value, size_t first_input) {}
REPLACEABLE void __everypath_cover(const char *text, size_t length) {}

REPLACEABLE void klee_make_symbolic(void *address, size_t size, const char *name) {
    if (size > 0)
        take_object(address, size, name);
}

REPLACEABLE int klee_int(const char *name) {
    int value;
    take_object(&value, sizeof value, name);
    return value;
}

REPLACEABLE int klee_range(int begin, int end, const char *name) {
    int value = begin;
    if (begin >= end)
        mismatch("klee_range(%d, %d) has no values", begin, end);
    if (begin != end - 1)
        take_object(&value, sizeof value, name);
    if (value < begin || value >= end)
        mismatch("the test's value %d is outside klee_range(%d, %d)", value, begin, end);
    return value;
}

REPLACEABLE uintptr_t klee_choose(uintptr_t count) {
    uintptr_t value;
    take_object(&value, sizeof value, "klee_choose");
    if (value >= count)
        mismatch("the test's value %ju is outside klee_choose(%ju)", (uintmax_t)value,
                 (uintmax_t)count);
    return value;
}

REPLACEABLE void klee_assume(uintptr_t condition) {
    if (!condition)
        mismatch("an assumption is false on this test; was the test made for another build?");
}

REPLACEABLE void __VERIFIER_assume(int condition) {
    klee_assume(condition != 0);
}

REPLACEABLE _Bool __VERIFIER_nondet_bool(void) {
    unsigned char byte;
    take_object(&byte, 1, __func__);
    return byte & 1;
}

#define NONDET(suffix, type)                                \
    REPLACEABLE type __VERIFIER_nondet_##suffix(void) {     \
        type value;                                         \
        take_object(&value, sizeof value, __func__);        \
        return value;                                       \
    }

NONDET(char, char)
NONDET(uchar, unsigned char)
NONDET(short, short)
NONDET(ushort, unsigned short)
NONDET(int, int)
NONDET(uint, unsigned)
NONDET(unsigned, unsigned)
NONDET(long, long)
NONDET(ulong, unsigned long)
NONDET(longlong, long long)
NONDET(ulonglong, unsigned long long)
NONDET(size_t, size_t)
NONDET(u8, uint8_t)
NONDET(u16, uint16_t)
NONDET(u32, uint32_t)
NONDET(u64, uint64_t)
NONDET(float, float)
NONDET(double, double)
#ifdef __SIZEOF_INT128__
NONDET(int128, __int128_t)
NONDET(uint128, __uint128_t)
#endif

REPLACEABLE void reach_error(void) {
    fputs("reach_error was called\n", stderr);
    abort();
}

REPLACEABLE void klee_abort(void) {
    abort();
}

REPLACEABLE void klee_report_error(const char *file, int line, const char *message,
                                   const char *suffix) {
    (void)suffix;
    fprintf(stderr, "%s:%d: %s\n", file ? file : "", line, message ? message : "");
    abort();
}

REPLACEABLE void klee_silent_exit(int status) {
    fflush(NULL);
    _exit(status);
}

REPLACEABLE unsigned klee_is_replay(void) {
    return 1;
}

REPLACEABLE unsigned klee_is_symbolic(uintptr_t value) {
    (void)value;
    return 0;
}

#define GET_VALUE(suffix, type)                             \
    REPLACEABLE type klee_get_value##suffix(type value) {   \
        return value;                                       \
    }

GET_VALUE(f, float)
GET_VALUE(d, double)
GET_VALUE(l, long)
GET_VALUE(ll, long long)
GET_VALUE(_i32, int32_t)
GET_VALUE(_i64, int64_t)

REPLACEABLE int klee_get_errno(void) {
    return errno;
}

/* Present only when AddressSanitizer is linked in. */
__attribute__((weak)) const char *__asan_locate_address(void *address, char *name, size_t name_size,
                                                        void **object, size_t *object_size);

REPLACEABLE size_t klee_get_obj_size(void *pointer) {
    char name[1];
    void *object = NULL;
    size_t size = 0;
    if (__asan_locate_address)
        __asan_locate_address(pointer, name, sizeof name, &object, &size);
    if (!object)
        mismatch("klee_get_obj_size needs AddressSanitizer to know an object's size; "
                 "replay with --sanitize");
    return size;
}

__attribute__((weak)) void __asan_poison_memory_region(const volatile void *address, size_t size);

/* AddressSanitizer gives an empty block one byte, which would hide an access to it. */
REPLACEABLE void __everypath_note_empty(void *block) {
    if (block && __asan_poison_memory_region)
        __asan_poison_memory_region(block, 1);
}

/* The branch lets MemorySanitizer see a result that is unset. */
REPLACEABLE int __everypath_result(int result) {
    static volatile int zero;
    if (result == zero)
        zero = 0;
    return result;
}

REPLACEABLE void klee_define_fixed_object(void *address, size_t size) {
    uintptr_t page_size = (uintptr_t)sysconf(_SC_PAGESIZE);
    uintptr_t page = (uintptr_t)address / page_size * page_size;
    int saved_errno = errno;
    for (; page < (uintptr_t)address + size; page += page_size) {
        void *mapped = mmap((void *)page, page_size, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
        /* Small fixed objects often share a page. */
        if (mapped == MAP_FAILED && errno != EEXIST)
            mismatch("cannot map the fixed object at %p: %m", address);
    }
    errno = saved_errno;
}

/* Reading each byte lets a sanitizer, or the processor, make the check. */
REPLACEABLE void klee_check_memory_access(const void *address, size_t size) {
    size_t index;
    for (index = 0; index < size; index++)
        (void)((const volatile unsigned char *)address)[index];
}

/* The calls from here to `__everypath_block_size` serve programs that were run with --cbmc. */
REPLACEABLE void __CPROVER_assume(_Bool condition) {
    klee_assume(condition);
}

REPLACEABLE void __CPROVER_assert(_Bool condition, const char *description) {
    if (!condition) {
        fprintf(stderr, "assertion failed: %s\n", description ? description : "");
        /* Such harnesses often define an `abort` of their own. */
        __builtin_trap();
    }
}

REPLACEABLE void klee_assert(int condition) {
    __CPROVER_assert(condition != 0, "assert");
}

REPLACEABLE void __everypath_unsupported(const char *what) {
    mismatch("the engine does not support %s", what);
}

/* Memory whose size may vary has two objects: its first bytes, and pairs of a later word's index and its value. */
REPLACEABLE void __everypath_unset(unsigned char *pointer, uint64_t first, uint64_t end, uint64_t size,
                                   const char *name) {
    enum { LISTED_BYTES = 256, SCATTERED_WORDS = 16 };
    unsigned char listed[LISTED_BYTES];
    uint64_t pairs[SCATTERED_WORDS][2], length = first < end ? end - first : 0, at;
    int pair;
    if (pointer && size > 0)
        take_object(pointer + first, (size_t)size, name);
    if (!pointer || size > 0)
        return;
    take_object(listed, sizeof listed, name);
    take_object(pairs, sizeof pairs, name);
    /* The pages of a huge block start as zeros, and writing them all would use up the memory. */
    for (at = 0; at < length && at < 1 << 26; at++)
        pointer[first + at] = at < LISTED_BYTES ? listed[at] : 0;
    for (pair = 0; pair < SCATTERED_WORDS; pair++)
        if (pairs[pair][0] >= LISTED_BYTES / 8 && pairs[pair][0] <= length / 8)
            for (at = 8 * pairs[pair][0]; at / 8 == pairs[pair][0] && at < length; at++)
                pointer[first + at] = (unsigned char)(pairs[pair][1] >> at % 8 * 8);
}

struct object {
    uintptr_t start;
    size_t size;
    enum { UNKNOWN, VARIABLE, LIVE_BLOCK, FREED_BLOCK } kind;
};

/* The program's latest blocks. */
enum { KNOWN_BLOCKS = 4096 };
static struct object blocks[KNOWN_BLOCKS];
static size_t block_count;

static struct object *find_block(const void *pointer) {
    size_t age;
    for (age = 1; age <= block_count && age <= KNOWN_BLOCKS; age++) {
        struct object *block = &blocks[(block_count - age) % KNOWN_BLOCKS];
        if ((uintptr_t)pointer - block->start <= block->size)
            return block;
    }
    return NULL;
}

REPLACEABLE void __everypath_note_free(const void *pointer) {
    struct object *block = find_block(pointer);
    if (block)
        block->kind = FREED_BLOCK;
}

REPLACEABLE void __everypath_note_block(const void *pointer, uint64_t size, const void *replaced) {
    struct object block = {(uintptr_t)pointer, (size_t)size, LIVE_BLOCK};
    if (pointer || size == 0)
        __everypath_note_free(replaced);
    if (pointer)
        blocks[block_count++ % KNOWN_BLOCKS] = block;
}

/* Only AddressSanitizer knows the bounds of variables. Without it, each pointer starts an endless object. */
static struct object object_at(const void *pointer) {
    struct object object = {(uintptr_t)pointer, pointer ? SIZE_MAX : 0, UNKNOWN}, *block = find_block(pointer);
    char name[1];
    void *start = NULL;
    size_t size = 0;
    if (block)
        return *block;
    if (pointer && __asan_locate_address)
        __asan_locate_address((void *)pointer, name, sizeof name, &start, &size);
    if (start)
        object.start = (uintptr_t)start, object.size = size, object.kind = VARIABLE;
    return object;
}

REPLACEABLE _Bool __CPROVER_r_ok(const void *pointer, size_t size) {
    struct object object = object_at(pointer);
    uintptr_t page_size = (uintptr_t)sysconf(_SC_PAGESIZE);
    int saved_errno = errno, is_mapped;
    if (object.kind != UNKNOWN)
        return object.kind != FREED_BLOCK && size <= object.size &&
               (uintptr_t)pointer - object.start <= object.size - size;
    is_mapped = msync((void *)(object.start / page_size * page_size), page_size, MS_ASYNC) == 0;
    errno = saved_errno;
    return pointer && is_mapped;
}

/* The kernel refuses to read from a pipe into memory that cannot be written. */
REPLACEABLE _Bool __CPROVER_w_ok(void *pointer, size_t size) {
    int saved_errno = errno, ends[2];
    _Bool is_writable = __CPROVER_r_ok(pointer, size);
    if (is_writable && size > 0 && pipe(ends) == 0) {
        is_writable = write(ends[1], pointer, 1) == 1 && read(ends[0], pointer, 1) == 1;
        close(ends[0]);
        close(ends[1]);
    }
    errno = saved_errno;
    return is_writable;
}

REPLACEABLE _Bool __CPROVER_DYNAMIC_OBJECT(const void *pointer) {
    return find_block(pointer) != NULL;
}

REPLACEABLE size_t __CPROVER_POINTER_OBJECT(const void *pointer) {
    return object_at(pointer).start;
}

REPLACEABLE size_t __CPROVER_OBJECT_SIZE(const void *pointer) {
    struct object object = object_at(pointer);
    if (pointer && object.kind == UNKNOWN)
        mismatch("only AddressSanitizer knows the size of a variable; replay with --sanitize");
    return object.size;
}

REPLACEABLE uint64_t __everypath_block_size(const void *pointer) {
    struct object *block = find_block(pointer);
    return block ? block->size : pointer ? malloc_usable_size((void *)pointer) : 0;
}

/* These only steer or question the search, so a replay has nothing to do. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
REPLACEABLE void klee_prefer_cex(void *object, uintptr_t condition) {}
REPLACEABLE void klee_posix_prefer_cex(void *object, uintptr_t condition) {}
REPLACEABLE void klee_mark_global(void *object) {}
REPLACEABLE void klee_set_forking(unsigned enabled) {}
REPLACEABLE void klee_open_merge(void) {}
REPLACEABLE void klee_close_merge(void) {}
REPLACEABLE void __everypath_keep_apart(size_t choice) {}
REPLACEABLE void __everypath_assumes(const char *sentence) {}
REPLACEABLE void __everypath_use_spec(void (*function)(void), void (*spec)(void)) {}
REPLACEABLE void __everypath_assume_spec(void (*function)(void), void (*spec)(void)) {}
REPLACEABLE int __everypath_is_proving(void) { return 0; }
REPLACEABLE void __everypath_check_invariant(int holds, int has_measure, uint64_t measure) {}
REPLACEABLE void __everypath_assume_invariant(int holds, int has_measure, uint64_t measure) {}
REPLACEABLE void klee_print_expr(const char *label, ...) {}
REPLACEABLE void klee_print_range(const char *label, int value) {}
REPLACEABLE void klee_stack_trace(void) {}
REPLACEABLE void klee_warning(const char *message) {}
REPLACEABLE void klee_warning_once(const char *message) {}
