/* What a generated harness builds the inputs of a function from. Include it before the code under test, whose
 * macros then cannot change it. */
#ifndef EVERYPATH_INPUTS_H
#define EVERYPATH_INPUTS_H
#pragma GCC system_header

/* A harness is never optimised, and its call of `abs` or `memcpy` is a real call. The section keeps the helpers out
 * of coverage, and out of the bounds on loops. */
#ifdef __clang__
#define EVERYPATH_HARNESS __attribute__((__optnone__, __noinline__, __no_builtin__))
#define EVERYPATH_HELPER \
    __attribute__((__optnone__, __noinline__, __unused__, __no_sanitize__("undefined"), \
                   __section__(".text.everypath_support")))
#else
#define EVERYPATH_HARNESS
#define EVERYPATH_HELPER __attribute__((__unused__))
#endif

typedef __SIZE_TYPE__ everypath_size;
typedef __UINTPTR_TYPE__ everypath_address;

void klee_make_symbolic(void *, everypath_size, const char *);
void klee_assume(everypath_address);
void klee_prefer_cex(void *, everypath_address);
void __everypath_assumes(const char *);
void __everypath_unsupported(const char *);
void __everypath_keep_apart(everypath_size);
void __everypath_note_empty(void *);
/* Unlike `malloc`, it is not among the allocations that a test can make fail. */
void *everypath_memalign(everypath_size, everypath_size) __asm__("memalign");
/* Gives its argument. One that is unset is a bug. */
int __everypath_result(int);

/* A comparison redefines this, to give its two sides the same input. */
#ifndef EVERYPATH_BYTES
#define EVERYPATH_BYTES(address, size, name) klee_make_symbolic((void *)(address), size, name)
#endif

/* `place` holds any bits. Tests list them under `name`. */
#define EVERYPATH_INPUT(place, name)                                                               \
    do {                                                                                           \
        __typeof__(place) everypath_value;                                                         \
        EVERYPATH_BYTES(&everypath_value, sizeof everypath_value, name);                           \
        __builtin_memcpy((void *)&(place), (const void *)&everypath_value, sizeof everypath_value); \
    } while (0)

/* The first `count` elements hold any bits. */
#define EVERYPATH_ELEMENTS(pointer, count, name)                                                   \
    do {                                                                                           \
        __typeof__(*(pointer)) *everypath_elements = (pointer);                                    \
        EVERYPATH_BYTES(everypath_elements, (count) * sizeof *everypath_elements,                  \
                        (count) == 1 ? everypath_index(name, 0) : name);                           \
    } while (0)

/* `place` holds a number from `least` to `most`, each on a path of its own. */
#define EVERYPATH_LENGTH(place, least, most, name)                     \
    do {                                                               \
        EVERYPATH_INPUT(place, name);                                  \
        EVERYPATH_SET(place, everypath_settle(place, least, most));    \
    } while (0)

/* An assignment that also works on a `const` member. */
#define EVERYPATH_SET(place, value)                                                                \
    do {                                                                                           \
        __typeof__(place) everypath_value = (__typeof__(place))(value);                            \
        __builtin_memcpy((void *)&(place), (const void *)&everypath_value, sizeof everypath_value); \
    } while (0)

/* `pointer` points to a heap block of exactly `count` elements, all zero. */
#define EVERYPATH_NEW(pointer, count) EVERYPATH_SET(pointer, everypath_allocate(count, sizeof *(pointer)))

enum { EVERYPATH_MOST_BLOCKS = 4096, EVERYPATH_MOST_BYTES = 1 << 20 };

/* Nothing that these blocks lead to is a leak. */
static struct everypath_block {
    char *start;
    everypath_size count, each;
} everypath_blocks[EVERYPATH_MOST_BLOCKS] __attribute__((__used__));
static everypath_size everypath_block_count;

/* How many more nodes the parameter that is being built may have. */
static everypath_size everypath_nodes_left __attribute__((__unused__));

EVERYPATH_HELPER static void everypath_assume(_Bool condition) {
    klee_assume(condition);
}

EVERYPATH_HELPER static void *everypath_allocate(everypath_size count, everypath_size each) {
    struct everypath_block *block = &everypath_blocks[everypath_block_count];
    if (everypath_block_count++ == EVERYPATH_MOST_BLOCKS)
        __everypath_unsupported("an input of over 4,096 blocks");
    if (each > 0 && count > EVERYPATH_MOST_BYTES / each)
        __everypath_unsupported("an input with a block of over 1 MiB");
    block->start = __builtin_memset(everypath_memalign(16, count * each), 0, count * each);
    block->count = count;
    block->each = each;
    if (count * each == 0)
        __everypath_note_empty(block->start);
    return block->start;
}

/* What these bytes point to is no leak. */
EVERYPATH_HELPER static void everypath_keep(const void *bytes, everypath_size size) {
    __builtin_memcpy(everypath_allocate(1, size), bytes, size);
}

EVERYPATH_HELPER static const char *everypath_join(const char *first, const char *second) {
    static char names[EVERYPATH_MOST_BYTES];
    static everypath_size used;
    char *name = names + used, *end = name;
    if (used > sizeof names / 2)
        __everypath_unsupported("an input with too many parts to name");
    while (*first)
        *end++ = *first++;
    while ((*end++ = *second++))
        continue;
    used = (everypath_size)(end - names);
    return name;
}

EVERYPATH_HELPER static const char *everypath_index(const char *name, everypath_size index) {
    char text[24], *start = text + sizeof text;
    *--start = 0;
    *--start = ']';
    do
        *--start = (char)('0' + index % 10);
    while (index /= 10);
    *--start = '[';
    return everypath_join(name, start);
}

/* Gives `value` as a constant. Proofs do not merge its paths again, so sizes that come from it stay constants. */
EVERYPATH_HELPER static everypath_size everypath_settle(unsigned long long value, everypath_size least,
                                                        everypath_size most) {
    everypath_size constant;
    klee_assume((value >= least) & (value <= most));
    /* The loop's exits must not merge before they are kept apart. */
    for (constant = least;; constant++)
        if (__everypath_keep_apart(constant), constant >= most || value == constant) {
            klee_assume(value == constant);
            __everypath_keep_apart(constant);
            return constant;
        }
}

/* Writes the bit-field whose bits are set in `mask`, even in a `const` structure. */
EVERYPATH_HELPER static void everypath_set_bits(void *holder, const void *mask, everypath_size size,
                                                unsigned long long bits) {
    unsigned char *bytes = holder;
    everypath_size at;
    for (at = 0; at < size; at++) {
        unsigned used = ((const unsigned char *)mask)[at];
        if (used) {
            bytes[at] = (unsigned char)((bytes[at] & ~used) | (bits << __builtin_ctz(used) & used));
            bits >>= __builtin_popcount(used);
        }
    }
}

/* A length from 0 to `most`, which tests list as `measure(name)`. */
EVERYPATH_HELPER static everypath_size everypath_length(const char *measure, const char *name, everypath_size most) {
    unsigned length;
    EVERYPATH_BYTES(&length, sizeof length, everypath_join(everypath_join(measure, "("), everypath_join(name, ")")));
    return everypath_settle(length, 0, most);
}

/* A heap block that holds any string of this length, and ends with it. */
EVERYPATH_HELPER static char *everypath_string(const char *name, everypath_size length) {
    char *text = everypath_allocate(length + 1, 1);
    everypath_size index;
    EVERYPATH_ELEMENTS(text, length, name);
    for (index = 0; index < length; index++) {
        klee_assume(text[index] != 0);
        klee_prefer_cex(text, (text[index] >= 'a') & (text[index] <= 'z'));
    }
    return text;
}

/* Either answer, each on a path of its own. */
#pragma push_macro("NULL")
#undef NULL
EVERYPATH_HELPER static _Bool everypath_is_present(const char *name) {
    enum { NULL, allocated } pointer;
    EVERYPATH_BYTES(&pointer, sizeof pointer, name);
    return everypath_settle(pointer, 0, 1);
}
#pragma pop_macro("NULL")

/* Whether a link, below which `depth` levels are allowed, leads to a node. */
EVERYPATH_HELPER static _Bool everypath_has_node(const char *name, int depth) {
    if (depth == 0 || everypath_nodes_left == 0 || !everypath_is_present(name))
        return 0;
    everypath_nodes_left--;
    return 1;
}

EVERYPATH_HELPER static void everypath_unknown_function(void) {
    __everypath_unsupported("a call through a member that points to no known function (--pass MEMBER=FUNCTION)");
}

#endif
