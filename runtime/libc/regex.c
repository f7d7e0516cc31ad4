/* The POSIX and GNU interfaces to regular expressions. */
#include "regex.h"

#include "format.h"

unsigned long re_syntax_options;

static const char *const messages[] = {
    "Success",
    "No match",
    "Invalid regular expression",
    "Invalid collation character",
    "Invalid character class name",
    "Trailing backslash",
    "Invalid back reference",
    "Unmatched [, [^, [:, [., or [=",
    "Unmatched ( or \\(",
    "Unmatched \\{",
    "Invalid content of \\{\\}",
    "Invalid range end",
    "Memory exhausted",
    "Invalid preceding regular expression",
    "Premature end of regular expression",
    "Regular expression too big",
    "Unmatched ) or \\)",
};

enum register_storage { UNALLOCATED, GROWING, FIXED };

/* One path for each value of a length or an offset, which is not negative. */
static int concrete(size_t value) {
    if (!is_symbolic_size(value))
        return value;
    size_t candidate = 0;
    while (candidate != value)
        candidate++;
    return candidate;
}

static void drop_automaton(struct regex *regex) {
    if (regex->automaton) {
        free(regex->automaton->states);
        free(regex->automaton->members);
        free(regex->automaton);
    }
    regex->automaton = NULL;
    regex->allocated = 0;
}

static enum regex_status compile(struct regex *regex, const char *text, size_t length, unsigned long syntax) {
    if (regex->allocated)
        drop_automaton(regex);
    *regex = (struct regex){.syntax = syntax, .first_bytes = regex->first_bytes, .translation = regex->translation};
    struct pattern_reader reader = {regex, (const void *)text, concrete(length)};
    regex_parse(&reader);
    if (reader.status) {
        free(reader.tree.members);
    } else {
        regex->automaton = regex_build(&reader.tree);
        regex->allocated = regex->used = sizeof *regex->automaton;
    }
    free(reader.tree.nodes);
    return reader.status;
}

int regcomp(struct regex *regex, const char *text, int flags) {
    enum { EXTENDED = 1, ANY_CASE = 2, BY_LINE = 4, WITHOUT_GROUPS = 8 };
    unsigned long syntax = CHARACTER_CLASSES | DOT_REFUSES_NULL | INTERVALS | NO_EMPTY_RANGES;
    if (flags & EXTENDED)
        syntax |= ANCHORS_ANYWHERE | REPEATS_ANYWHERE | PLAIN_BRACES | PLAIN_PARENTHESES | PLAIN_BAR |
                  LEADING_REPEAT_INVALID | LONE_PARENTHESIS_ORDINARY;
    else
        syntax |= ESCAPED_PLUS | DOUBLE_REPEAT_INVALID;
    if (flags & ANY_CASE)
        syntax |= IGNORES_CASE;
    if (flags & BY_LINE)
        syntax |= LISTS_REFUSE_NEWLINE;
    else
        syntax |= DOT_TAKES_NEWLINE;
    *regex = (struct regex){0};
    enum regex_status status = compile(regex, text, string_length(text, SIZE_MAX), syntax);
    regex->newline_anchors = !!(syntax & LISTS_REFUSE_NEWLINE);
    regex->hides_groups = !!(flags & WITHOUT_GROUPS);
    return status == LONE_PARENTHESIS ? OPEN_PARENTHESIS : status;
}

int regexec(const struct regex *regex, const char *text, size_t count, struct span *spans, int flags) {
    enum { NOT_LINE_START = 1, NOT_LINE_END = 2, BOUNDED = 4 };
    if (flags & ~(NOT_LINE_START | NOT_LINE_END | BOUNDED))
        return BAD_PATTERN;
    int start = flags & BOUNDED ? concrete(spans->start) : 0;
    int length = concrete(flags & BOUNDED ? (size_t)spans->end : string_length(text, SIZE_MAX));
    struct subject subject = {regex, (const void *)text, length, flags & NOT_LINE_START, flags & NOT_LINE_END};
    struct span groups[regex->group_count + 1];
    if (regex->hides_groups)
        count = 0;
    enum wanted wanted = count == 0 ? ONLY_WHETHER : count == 1 ? WHOLE_MATCH : ALL_GROUPS;
    if (!regex->automaton || start > length || !regex_search(&subject, start, length, wanted, groups))
        return NO_MATCH;
    for (size_t number = 0; number < count; number++)
        spans[number] = number <= regex->group_count ? groups[number] : (struct span){-1, -1};
    return SUCCESS;
}

size_t regerror(int status, const struct regex *regex, char *text, size_t size) {
    if ((unsigned)status >= COUNT_OF(messages))
        abort();
    return format_to_text(text, size, "%s", messages[status]) + 1;
}

void regfree(struct regex *regex) {
    drop_automaton(regex);
    free(regex->first_bytes);
    free(regex->translation);
    regex->first_bytes = NULL;
    regex->translation = NULL;
}

unsigned long re_set_syntax(unsigned long syntax) {
    unsigned long before = re_syntax_options;
    re_syntax_options = syntax;
    return before;
}

const char *re_compile_pattern(const char *text, size_t length, struct regex *regex) {
    enum regex_status status = compile(regex, text, length, re_syntax_options);
    regex->hides_groups = !!(re_syntax_options & NO_GROUPS);
    regex->newline_anchors = 1;
    return status ? messages[status] : NULL;
}

static void mark_first_bytes(struct regex *regex, int index, char *seen) {
    for (; !seen[index]; index = regex->automaton->states[index].next) {
        const struct state *state = regex->automaton->states + index;
        seen[index] = 1;
        if (state->operation == CHOICE)
            mark_first_bytes(regex, state->other, seen);
        if (state->operation == ACCEPT) {
            regex->can_be_empty = 1;
            memset(regex->first_bytes, 1, 256);
            return;
        }
        if (state->operation <= NEGATED_SET) {
            for (int byte = 0; byte < 256; byte++) {
                int folded = regex->syntax & IGNORES_CASE ? TO_UPPER(byte) : byte;
                regex->first_bytes[byte] |= regex_takes(regex, state, folded);
            }
            return;
        }
    }
}

/* Searching does not use the map, so it is filled only when the program asks. */
int re_compile_fastmap(struct regex *regex) {
    char seen[regex->automaton->count];
    memset(regex->first_bytes, 0, 256);
    mark_first_bytes(regex, regex->automaton->start, memset(seen, 0, sizeof seen));
    regex->first_bytes_known = 1;
    return 0;
}

struct registers {
    unsigned count;
    int *starts, *ends;
};

void re_set_registers(struct regex *regex, struct registers *registers, unsigned count, int *starts, int *ends) {
    regex->register_storage = count ? GROWING : UNALLOCATED;
    *registers = count ? (struct registers){count, starts, ends} : (struct registers){0};
}

static void fill_registers(struct regex *regex, struct registers *registers, const struct span *groups) {
    /* GNU programs expect one spare register. */
    size_t needed = regex->group_count + 2;
    if (regex->register_storage == UNALLOCATED) {
        *registers = (struct registers){0};
        regex->register_storage = GROWING;
    }
    if (regex->register_storage == GROWING && registers->count < needed) {
        registers->count = needed;
        registers->starts = resize_block(registers->starts, needed * sizeof(int));
        registers->ends = resize_block(registers->ends, needed * sizeof(int));
    }
    for (size_t number = 0; number < registers->count; number++) {
        registers->starts[number] = number <= regex->group_count ? groups[number].start : -1;
        registers->ends[number] = number <= regex->group_count ? groups[number].end : -1;
    }
}

/* Returns the start of the match for `ONLY_START`, and otherwise its length. */
static int search(struct regex *regex, const char *text, int length, int start, int range,
                  struct registers *registers, enum wanted result) {
    if (!regex->automaton || (start < 0) | (start > length))
        return -1;
    length = concrete(length);
    start = concrete(start);
    int64_t last = (int64_t)start + range;
    last = last >= length ? length : last <= 0 ? 0 : concrete(last);
    struct subject subject = {regex, (const void *)text, length, regex->not_line_start, regex->not_line_end};
    struct span groups[regex->group_count + 1];
    if (regex->hides_groups)
        registers = NULL;
    if (!regex_search(&subject, start, last, registers ? ALL_GROUPS : result, groups))
        return -1;
    if (registers)
        fill_registers(regex, registers, groups);
    return result == ONLY_START ? groups->start : groups->end - start;
}

int re_search(struct regex *regex, const char *text, int length, int start, int range,
              struct registers *registers) {
    return search(regex, text, length, start, range, registers, ONLY_START);
}

int re_match(struct regex *regex, const char *text, int length, int start, struct registers *registers) {
    return search(regex, text, length, start, 0, registers, WHOLE_MATCH);
}
