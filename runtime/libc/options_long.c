/* Matching the name of a long option. The table is concrete, so what each abbreviation means is
 * worked out concretely, and symbolic text is only ever compared with constants. */
#include "format.h"
#include "options.h"

#define ENDS_NAME(c) (((c) == 0) | ((c) == '='))

static int clash(const struct option *first, const struct option *second, enum synonyms synonyms) {
    return synonyms == SYNONYMS_CLASH || first->argument_need != second->argument_need ||
           first->flag != second->flag || first->value != second->value;
}

/* What the first `length` bytes of a concrete `text` mean. */
static int resolve(const struct option *options, const char *text, size_t length,
                   enum synonyms synonyms) {
    int first = UNKNOWN_OPTION, ambiguous = 0;
    for (int index = 0; options[index].name; index++) {
        const char *name = options[index].name;
        size_t same = 0;
        while (same < length && name[same] == text[same])
            same++;
        if (same < length)
            continue;
        if (!name[length])
            return index;
        if (first == UNKNOWN_OPTION)
            first = index;
        else
            ambiguous |= clash(options + first, options + index, synonyms);
    }
    return ambiguous ? AMBIGUOUS_OPTION : first;
}

/* The index of the one flag that holds. Halving keeps the tree of paths shallow, so that a search
 * which picks branches at random reaches the last option as soon as the first. */
static int fork_on_flags(const int *flags, int count) {
    int low = 0, high = count;
    while (high - low > 1) {
        int middle = (low + high) / 2, in_lower_half = 0;
        for (int index = low; index < middle; index++)
            in_lower_half |= flags[index];
        if (in_lower_half)
            high = middle;
        else
            low = middle;
    }
    return low;
}

static int find_symbolic(const struct option *options, const char *text, enum synonyms synonyms) {
    int count = 0, known = 0, ambiguous = 0;
    while (options[count].name)
        count++;
    int chosen[count + 1];
    for (int index = 0; index < count; index++) {
        const char *name = options[index].name;
        chosen[index] = 0;
        int same = 1;
        for (size_t length = 0; may_hold(same); length++) {
            int byte = load_if(same, text + length);
            int meaning = resolve(options, name, length, synonyms);
            if (meaning == index)
                chosen[index] |= same & ENDS_NAME(byte);
            else if (meaning == AMBIGUOUS_OPTION)
                ambiguous |= same & ENDS_NAME(byte);
            if (ENDS_NAME(name[length]))
                break;
            same &= byte == (unsigned char)name[length];
        }
        known |= chosen[index];
    }
    if (known)
        return fork_on_flags(chosen, count);
    if (ambiguous)
        return AMBIGUOUS_OPTION;
    return UNKNOWN_OPTION;
}

int find_long_option(const struct option *options, const char *text, enum synonyms synonyms) {
    for (size_t length = 0; !is_symbolic_int(text[length]); length++)
        if (ENDS_NAME(text[length]))
            return resolve(options, text, length, synonyms);
    return find_symbolic(options, text, synonyms);
}

static int abbreviates(const char *text, const char *name) {
    int same = 1, result = 0;
    for (size_t length = 0; may_hold(same); length++) {
        int byte = load_if(same, text + length);
        result |= same & ENDS_NAME(byte);
        if (!name[length])
            break;
        same &= byte == (unsigned char)name[length];
    }
    return result;
}

void list_possibilities(const struct option *options, const char *text, enum synonyms synonyms,
                        const char *dashes) {
    int count = 0, any_yet = 0;
    while (options[count].name)
        count++;
    int is_first[count];
    for (int index = 0; index < count; index++) {
        int listed = abbreviates(text, options[index].name);
        is_first[index] = listed & !any_yet;
        any_yet |= listed;
        for (int earlier = 0; earlier < index; earlier++)
            if (!clash(options + earlier, options + index, synonyms))
                listed &= !is_first[earlier];
        const char *pieces[] = {" '", dashes, options[index].name, "'"};
        for (size_t piece = 0; piece < COUNT_OF(pieces); piece++)
            for (const char *cursor = pieces[piece]; *cursor; cursor++)
                stream_put_if(stderr, listed, *cursor);
    }
}
