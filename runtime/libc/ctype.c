/* The character classes of the C locale. The functions compare, which solves faster than a table
 * does. The tables are for the macros in glibc's <ctype.h>, and give the same values. */
#include "libc.h"

#define IS_GRAPH(c) IS_BETWEEN(c, '!', '~')
#define IS_PRINT(c) IS_BETWEEN(c, ' ', '~')
#define IS_ALNUM(c) (IS_ALPHA(c) | IS_DIGIT(c))
#define IS_XDIGIT(c) (IS_DIGIT(c) | IS_BETWEEN(c, 'a', 'f') | IS_BETWEEN(c, 'A', 'F'))
#define IS_BLANK(c) (((c) == ' ') | ((c) == '\t'))
#define IS_CNTRL(c) (IS_BETWEEN(c, 0, 31) | ((c) == 127))
#define IS_PUNCT(c) (IS_GRAPH(c) & !IS_ALNUM(c))

/* Each class with its test and its bit on a little-endian machine. */
#define CLASSES(ONE, c)                                                                      \
    ONE(isupper, IS_UPPER(c), 0x100) ONE(islower, IS_LOWER(c), 0x200)                        \
    ONE(isalpha, IS_ALPHA(c), 0x400) ONE(isdigit, IS_DIGIT(c), 0x800)                        \
    ONE(isxdigit, IS_XDIGIT(c), 0x1000) ONE(isspace, IS_SPACE(c), 0x2000)                    \
    ONE(isprint, IS_PRINT(c), 0x4000) ONE(isgraph, IS_GRAPH(c), 0x8000)                      \
    ONE(isblank, IS_BLANK(c), 0x1) ONE(iscntrl, IS_CNTRL(c), 0x2)                            \
    ONE(ispunct, IS_PUNCT(c), 0x4) ONE(isalnum, IS_ALNUM(c), 0x8)

#define FUNCTION(name, test, bit)        \
    int name(int c) {                    \
        return select_int(test, bit, 0); \
    }

CLASSES(FUNCTION, c)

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
