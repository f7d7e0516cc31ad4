/* The character classes of the C locale. The functions compare, which solves faster than a table
 * does. The tables are for the macros in glibc's <ctype.h>, and give the same values. */
#include "locale.h"

/* Each class with its test and its bit on a little-endian machine. */
#define CLASSES(ONE, c)                                                                            \
    ONE(upper, IS_UPPER(c), 0x100) ONE(lower, IS_LOWER(c), 0x200) ONE(alpha, IS_ALPHA(c), 0x400)   \
    ONE(digit, IS_DIGIT(c), 0x800) ONE(xdigit, IS_XDIGIT(c), 0x1000) ONE(space, IS_SPACE(c), 0x2000) \
    ONE(print, IS_PRINT(c), 0x4000) ONE(graph, IS_GRAPH(c), 0x8000) ONE(blank, IS_BLANK(c), 0x1)   \
    ONE(cntrl, IS_CNTRL(c), 0x2) ONE(punct, IS_PUNCT(c), 0x4) ONE(alnum, IS_ALNUM(c), 0x8)

/* `iswdigit` alone does not return its bit. */
#define FUNCTIONS(name, test, bit)                          \
    int is##name(int c) {                                   \
        return select_int(test, bit, 0);                    \
    }                                                       \
    int is##name##_l(int c, void *locale) {                 \
        return select_int(test, bit, 0);                    \
    }                                                       \
    int isw##name(unsigned c) {                             \
        return select_int(test, bit == 0x800 ? 1 : bit, 0); \
    }

CLASSES(FUNCTIONS, c)

#define IF_NAMED(name, test, bit)                 \
    if (!string_compare(text, #name, SIZE_MAX)) \
        return bit;

int class_named(const char *text) {
    CLASSES(IF_NAMED, 0)
    return 0;
}

#define IF_CHOSEN(name, test, bit) \
    if (class == bit)              \
        return test;

int is_in_class(int c, int class) {
    CLASSES(IF_CHOSEN, c)
    return 0;
}

unsigned long wctype(const char *name) {
    return class_named(name);
}

int iswctype(unsigned c, unsigned long class) {
    return is_in_class(c, class);
}

unsigned towlower(unsigned c) {
    return TO_LOWER(c);
}

unsigned towupper(unsigned c) {
    return TO_UPPER(c);
}

static const int to_lower_case, to_upper_case;

const int *wctrans(const char *name) {
    if (!string_compare(name, "tolower", SIZE_MAX))
        return &to_lower_case;
    return string_compare(name, "toupper", SIZE_MAX) ? NULL : &to_upper_case;
}

unsigned towctrans(unsigned c, const int *mapping) {
    if (!mapping)
        return c;
    return mapping == &to_lower_case ? TO_LOWER(c) : TO_UPPER(c);
}

/* glibc takes a negative `char` for its unsigned twin, except for EOF. */
#define UNSIGNED_TWIN(c) ((c) + (IS_BETWEEN((c) + 128, 0, 126) << 8))
#define LOWER_ENTRY(c) (UNSIGNED_TWIN(c) | IS_UPPER(c) << 5)
#define UPPER_ENTRY(c) (UNSIGNED_TWIN(c) ^ IS_LOWER(c) << 5)

int tolower(int c) {
    return LOWER_ENTRY(c);
}

int toupper(int c) {
    return UPPER_ENTRY(c);
}

int isascii(int c) {
    return IS_BETWEEN(c, 0, 127);
}

int toascii(int c) {
    return c & 127;
}

#define BIT(name, test, bit) | (test) * (bit)
#define CLASS_ENTRY(c) (0 CLASSES(BIT, c))

#define FOUR(ENTRY, c) ENTRY(c), ENTRY(c + 1), ENTRY(c + 2), ENTRY(c + 3)
#define SIXTEEN(ENTRY, c) FOUR(ENTRY, c), FOUR(ENTRY, c + 4), FOUR(ENTRY, c + 8), FOUR(ENTRY, c + 12)
#define SIXTY_FOUR(ENTRY, c) \
    SIXTEEN(ENTRY, c), SIXTEEN(ENTRY, c + 16), SIXTEEN(ENTRY, c + 32), SIXTEEN(ENTRY, c + 48)
#define HALF(ENTRY, c) SIXTY_FOUR(ENTRY, c), SIXTY_FOUR(ENTRY, c + 64)

/* Each table is indexed from -128 to 255. */
static const unsigned short class_table[384] = {[128] = HALF(CLASS_ENTRY, 0)};
static const int lower_table[384] = {HALF(LOWER_ENTRY, -128), HALF(LOWER_ENTRY, 0), HALF(+, 128)};
static const int upper_table[384] = {HALF(UPPER_ENTRY, -128), HALF(UPPER_ENTRY, 0), HALF(+, 128)};

const unsigned short *const *__ctype_b_loc(void) {
    static const unsigned short *const middle = class_table + 128;
    return &middle;
}

const int *const *__ctype_tolower_loc(void) {
    static const int *const middle = lower_table + 128;
    return &middle;
}

const int *const *__ctype_toupper_loc(void) {
    static const int *const middle = upper_table + 128;
    return &middle;
}

/* glibc's `struct __locale_struct`, whose tables the `_l` macros of <ctype.h> read. */
const struct locale c_locale = {
    .classes = class_table + 128, .lower = lower_table + 128, .upper = upper_table + 128};
