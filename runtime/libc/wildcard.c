/* `fnmatch`. A symbolic pattern forks on its syntax, and a symbolic name does not fork. */
#include "locale.h"

enum { PATH_NAME = 1, NO_ESCAPES = 2, HIDDEN_PERIOD = 4, LEADING_FOLDER = 8, ANY_CASE = 16, EXTENDED = 32 };

struct place {
    int byte;
    /* Whether a wildcard may start on the byte, and whether the pattern so far can end before it. */
    int open, reached;
};

struct matcher {
    /* One for each byte that the name may have, and one for its terminator. */
    struct place *places;
    size_t count;
    int flags;
};

static int fold(const struct matcher *matcher, int byte) {
    return matcher->flags & ANY_CASE ? TO_LOWER(byte) : byte;
}

static int is_separator(const struct matcher *matcher, int byte) {
    return (byte == 0) | ((byte == '/') & !!(matcher->flags & PATH_NAME));
}

static void read_name(struct matcher *matcher, const char *name) {
    int alive = 1, at_start = 1;
    for (size_t capacity = 0; goes_on(alive, matcher->count); matcher->count++) {
        if (matcher->count == capacity) {
            capacity = 2 * capacity + 16;
            matcher->places = resize_block(matcher->places, capacity * sizeof(struct place));
        }
        int byte = load_if(alive, name + matcher->count);
        int hidden = at_start & (byte == '.') & !!(matcher->flags & HIDDEN_PERIOD);
        matcher->places[matcher->count] = (struct place){byte, !hidden, matcher->count == 0};
        at_start = is_separator(matcher, byte);
        alive &= byte != 0;
    }
}

/* Reads one byte of a list, which is 0 if the pattern ends first. */
static int list_byte(const struct matcher *matcher, const unsigned char **cursor) {
    if (!(matcher->flags & NO_ESCAPES) && **cursor == '\\')
        ++*cursor;
    return fold(matcher, *(*cursor)++);
}

/* `*cursor` is at a `[`. Returns 0, and leaves it there, unless a class is written there. */
static int list_class(const unsigned char **cursor) {
    const unsigned char *text = *cursor + 2;
    if (((*cursor)[1] == '.') | ((*cursor)[1] == '='))
        __everypath_unsupported("a collating element in an fnmatch pattern");
    if ((*cursor)[1] != ':')
        return 0;
    char name[sizeof "xdigit"] = "";
    size_t length = 0;
    for (; IS_BETWEEN(text[length], 'a', 'y'); length++)
        if (length < sizeof name)
            name[length] = text[length];
    if (text[length] != ':' || text[length + 1] != ']')
        return 0;
    int class = length < sizeof name ? class_named(name) : 0;
    if (!class)
        __everypath_unsupported("an unknown class in an fnmatch pattern");
    *cursor = text + length + 2;
    return class;
}

enum list_ending { CLOSED, UNCLOSED, CUT_SHORT };

/* `*cursor` goes from just past the `[` to just past the `]`. */
static enum list_ending read_list(const struct matcher *matcher, const unsigned char **cursor, int byte,
                                  int *found) {
    int negated = 0, folded = fold(matcher, byte);
    if ((**cursor == '!') | ((**cursor == '^') & !environment_value("POSIXLY_CORRECT"))) {
        negated = 1;
        ++*cursor;
    }
    *found = 0;
    do {
        if (!**cursor)
            return UNCLOSED;
        int class = **cursor == '[' ? list_class(cursor) : 0;
        if (class) {
            *found |= is_in_class(byte, class);
            continue;
        }
        int least = list_byte(matcher, cursor), most = least;
        if (!least)
            return CUT_SHORT;
        if (**cursor == '-' && (*cursor)[1] != ']') {
            ++*cursor;
            if (**cursor == '[')
                __everypath_unsupported("a range that ends with [ in an fnmatch pattern");
            if (!(most = list_byte(matcher, cursor))) {
                *found |= !(*cursor)[-1] & ((*cursor)[-2] == '-') & (least == folded);
                return CUT_SHORT;
            }
        }
        *found |= (least <= folded) & (folded <= most);
    } while (**cursor != ']');
    ++*cursor;
    *found ^= negated;
    return CLOSED;
}

/* Whether the part of the pattern at `*cursor`, which this moves past, takes the byte of `place`. */
static int takes(const struct matcher *matcher, const unsigned char **cursor, const struct place *place) {
    int symbol = *(*cursor)++, wild = place->open & !is_separator(matcher, place->byte), found;
    if (symbol == '?')
        return wild;
    if (symbol == '[') {
        const unsigned char *end = *cursor;
        enum list_ending ending = read_list(matcher, &end, place->byte, &found);
        if (ending != CLOSED)
            return (place->byte == '[') & ((ending == UNCLOSED) | found);
        *cursor = end;
        return wild & found;
    }
    if (!(matcher->flags & NO_ESCAPES) && symbol == '\\') {
        if (!**cursor)
            return 0;
        symbol = *(*cursor)++;
    }
    return fold(matcher, symbol) == fold(matcher, place->byte);
}

static void pass_star(struct matcher *matcher) {
    int running = 0;
    for (struct place *place = matcher->places; place < matcher->places + matcher->count; place++) {
        place->reached = (place->reached & place->open) | running;
        running = place->reached & !is_separator(matcher, place->byte);
    }
}

/* Returns the rest of the pattern, or null if the name cannot match. */
static const unsigned char *pass_one(struct matcher *matcher, const unsigned char *pattern) {
    const unsigned char *rest = NULL;
    int arrives = 0;
    for (struct place *place = matcher->places; place < matcher->places + matcher->count; place++) {
        int leaves = place->reached & (place->byte != 0);
        if (may_hold(leaves)) {
            rest = pattern;
            leaves &= takes(matcher, &rest, place);
        }
        place->reached = arrives;
        arrives = leaves;
    }
    return rest;
}

int fnmatch(const char *text, const char *name, int flags) {
    struct matcher matcher = {.flags = flags};
    const unsigned char *pattern = (const void *)text;
    read_name(&matcher, name);
    while (pattern && *pattern) {
        if (flags & EXTENDED && pattern[1] == '(')
            __everypath_unsupported("an extended fnmatch pattern");
        if (*pattern == '*') {
            pass_star(&matcher);
            pattern++;
        } else {
            pattern = pass_one(&matcher, pattern);
        }
    }
    int matched = 0;
    for (struct place *place = matcher.places; place < matcher.places + matcher.count; place++)
        matched |= place->reached & ((place->byte == 0) | ((place->byte == '/') & !!(flags & LEADING_FOLDER)));
    free(matcher.places);
    return !matched;
}
