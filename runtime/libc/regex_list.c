/* The lists of a regular expression, such as `[^a-z[:digit:]]`. */
#include "regex.h"

enum { NONE = -1, LONGEST_NAME = 31 };

struct element {
    /* The `.`, `=` or `:` of a name in brackets, or 0 for a plain byte. */
    int delimiter;
    int byte;
    size_t name_length;
    char name[LONGEST_NAME + 1];
};

void regex_add_member(struct tree *tree, struct member member) {
    tree->members = regex_grow(tree->members, tree->member_count, sizeof member);
    tree->members[tree->member_count++] = member;
}

static int ends_within(const struct pattern_reader *reader, size_t distance) {
    return reader->position + distance >= reader->length;
}

static int peek(const struct pattern_reader *reader, size_t distance) {
    if (ends_within(reader, distance))
        return NONE;
    return regex_fold(reader->regex, reader->text[reader->position + distance]);
}

static enum regex_status read_name(struct pattern_reader *reader, struct element *element) {
    for (reader->position += 2;; reader->position++) {
        if (element->name_length > LONGEST_NAME || ends_within(reader, 1))
            return OPEN_BRACKET;
        int byte = element->delimiter == ':' ? reader->text[reader->position] : peek(reader, 0);
        if ((byte == element->delimiter) & (peek(reader, 1) == ']'))
            break;
        element->name[element->name_length++] = byte;
    }
    reader->position += 2;
    element->byte = (unsigned char)element->name[0];
    return SUCCESS;
}

enum hyphen { HYPHEN_ONLY_LAST, HYPHEN_ORDINARY };

static enum regex_status read_element(struct pattern_reader *reader, struct element *element,
                                      enum hyphen hyphen) {
    unsigned long syntax = reader->regex->syntax;
    int byte = peek(reader, 0), after = peek(reader, 1);
    *element = (struct element){.byte = byte};
    if (syntax & ESCAPES_IN_LISTS && (byte == '\\') & (after != NONE)) {
        element->byte = after;
        reader->position += 2;
        return SUCCESS;
    }
    int opens_name = (after == '.') | (after == '=') | ((after == ':') & !!(syntax & CHARACTER_CLASSES));
    if ((byte == '[') & opens_name) {
        element->delimiter = fork_on_value(after, '.', '=');
        return read_name(reader, element);
    }
    reader->position++;
    if (hyphen == HYPHEN_ONLY_LAST && (byte == '-') & (after != ']'))
        return BAD_RANGE;
    return SUCCESS;
}

static int is_class(const struct element *element) {
    return element->delimiter == ':' || element->delimiter == '=';
}

static int names_one_byte(const struct element *element) {
    return !element->delimiter || string_length(element->name, SIZE_MAX) == 1;
}

static enum regex_status add_class(struct pattern_reader *reader, const char *name) {
    int class = class_named(name);
    if (reader->regex->syntax & IGNORES_CASE && (class == class_named("upper") || class == class_named("lower")))
        class = class_named("alpha");
    if (!class)
        return BAD_CLASS;
    regex_add_member(&reader->tree, (struct member){.class = class});
    return SUCCESS;
}

static enum regex_status read_range(struct pattern_reader *reader, const struct element *first) {
    struct element last;
    reader->position++;
    if (ends_within(reader, 0))
        return OPEN_BRACKET;
    enum regex_status status = read_element(reader, &last, HYPHEN_ORDINARY);
    if (status)
        return status;
    if (is_class(&last))
        return BAD_RANGE;
    if (!names_one_byte(first) || !names_one_byte(&last))
        return BAD_COLLATING_NAME;
    if (reader->regex->syntax & NO_EMPTY_RANGES && first->byte > last.byte)
        return BAD_RANGE;
    regex_add_member(&reader->tree, (struct member){first->byte, last.byte});
    return SUCCESS;
}

static enum regex_status read_member(struct pattern_reader *reader, enum hyphen hyphen) {
    struct element first;
    enum regex_status status = read_element(reader, &first, hyphen);
    if (status)
        return status;
    if (!is_class(&first)) {
        if (ends_within(reader, 0))
            return OPEN_BRACKET;
        int next = peek(reader, 0), after = peek(reader, 1);
        if ((next == '-') & (after != ']'))
            return read_range(reader, &first);
    }
    if (first.delimiter == ':')
        return add_class(reader, first.name);
    if (!names_one_byte(&first))
        return BAD_COLLATING_NAME;
    regex_add_member(&reader->tree, (struct member){first.byte, first.byte});
    return SUCCESS;
}

enum operation regex_parse_list(struct pattern_reader *reader) {
    enum operation operation = SET;
    if (peek(reader, 0) == '^') {
        operation = NEGATED_SET;
        reader->position++;
        if (reader->regex->syntax & LISTS_REFUSE_NEWLINE)
            regex_add_member(&reader->tree, (struct member){'\n', '\n'});
    }
    reader->status = ends_within(reader, 0) ? BAD_PATTERN : read_member(reader, HYPHEN_ORDINARY);
    while (!reader->status && peek(reader, 0) != ']')
        reader->status = ends_within(reader, 0) ? OPEN_BRACKET : read_member(reader, HYPHEN_ONLY_LAST);
    reader->position++;
    return operation;
}
