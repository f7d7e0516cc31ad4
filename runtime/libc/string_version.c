/* `strverscmp`, which orders runs of digits as numbers, and as fractions if they start with a zero. */
#include "libc.h"

/* Which string has more digits from here on, or `tie`. */
static int by_digit_count(const char *left, const char *right, int alive, int tie) {
    int order = tie;
    for (size_t index = 0; goes_on(alive, index); index++) {
        int first = IS_DIGIT(load_if(alive, left + index)), second = IS_DIGIT(load_if(alive, right + index));
        order = select_int(first != second, first - second, order);
        alive &= first & second;
    }
    return order;
}

int strverscmp(const char *left, const char *right) {
    /* What the common start ends with. */
    int in_whole = 0, in_zeros = 0, in_fraction = 0;
    int order = 0, alive = 1;
    for (size_t index = 0; goes_on(alive, index); index++) {
        int first = load_if(alive, left + index), second = load_if(alive, right + index);
        int differs = first != second, digit = IS_DIGIT(first), other_digit = IS_DIGIT(second);
        int outside = !(in_whole | in_zeros | in_fraction);
        int whole = in_whole | (outside & IS_BETWEEN(first, '1', '9') & IS_BETWEEN(second, '1', '9'));
        int here = select_int(in_zeros & (digit != other_digit), other_digit - digit, first - second);
        order = select_int(differs, by_digit_count(left + index, right + index, differs & whole, here), order);
        alive &= !differs & (first != 0) & (second != 0);
        in_whole = whole & digit;
        in_fraction = digit & (in_fraction | (in_zeros & (first != '0')));
        in_zeros = (outside | in_zeros) & (first == '0');
    }
    return order;
}
