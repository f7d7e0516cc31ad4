/* Regular expressions. A pattern is parsed to a tree, which becomes an automaton. A symbolic pattern
 * forks on its syntax, and its ordinary characters stay symbolic. */
#ifndef RUNTIME_REGEX_H
#define RUNTIME_REGEX_H

#include "locale.h"

/* The `RE_` bits of <regex.h>. */
enum {
    ESCAPES_IN_LISTS = 1 << 0,
    ESCAPED_PLUS = 1 << 1,
    CHARACTER_CLASSES = 1 << 2,
    ANCHORS_ANYWHERE = 1 << 3,
    REPEATS_ANYWHERE = 1 << 4,
    LEADING_REPEAT_INVALID = 1 << 5,
    DOT_TAKES_NEWLINE = 1 << 6,
    DOT_REFUSES_NULL = 1 << 7,
    LISTS_REFUSE_NEWLINE = 1 << 8,
    INTERVALS = 1 << 9,
    LIMITED_OPERATORS = 1 << 10,
    NEWLINE_SEPARATES = 1 << 11,
    PLAIN_BRACES = 1 << 12,
    PLAIN_PARENTHESES = 1 << 13,
    NO_REFERENCES = 1 << 14,
    PLAIN_BAR = 1 << 15,
    NO_EMPTY_RANGES = 1 << 16,
    LONE_PARENTHESIS_ORDINARY = 1 << 17,
    NO_GNU_OPERATORS = 1 << 19,
    BAD_INTERVAL_ORDINARY = 1 << 21,
    IGNORES_CASE = 1 << 22,
    CARET_ANCHORS = 1 << 23,
    DOUBLE_REPEAT_INVALID = 1 << 24,
    NO_GROUPS = 1 << 25,
};

/* The `REG_` codes. */
enum regex_status {
    SUCCESS, NO_MATCH, BAD_PATTERN, BAD_COLLATING_NAME, BAD_CLASS, TRAILING_BACKSLASH, BAD_REFERENCE,
    OPEN_BRACKET, OPEN_PARENTHESIS, OPEN_BRACE, BAD_INTERVAL, BAD_RANGE, NO_MEMORY, BAD_REPEAT,
    EARLY_END, TOO_BIG, LONE_PARENTHESIS,
};

/* `regex_t`. */
struct regex {
    struct automaton *automaton;
    unsigned long allocated, used, syntax;
    char *first_bytes;
    unsigned char *translation;
    size_t group_count;
    unsigned can_be_empty : 1, register_storage : 2, first_bytes_known : 1, hides_groups : 1;
    unsigned not_line_start : 1, not_line_end : 1, newline_anchors : 1;
};

enum anchor {
    LINE_START, LINE_END, TEXT_START, TEXT_END, WORD_START, WORD_END, WORD_EDGE, NOT_WORD_EDGE,
};

/* Kinds of tree nodes and of states. */
enum operation {
    /* These three take a byte. `value` is the byte, or the index of a set's first member. */
    BYTE, SET, NEGATED_SET,
    ANCHOR, REFERENCE, CHOICE,
    /* Only in a tree. */
    SEQUENCE, REPEAT, GROUP,
    /* Only in an automaton. */
    GROUP_START, GROUP_END, OPTIONAL_GROUP_END, ACCEPT,
};

/* A range of bytes, or else a class. The members of a set are adjacent. */
struct member {
    int least, most, class, is_last;
};

enum { EMPTY = -1, UNBOUNDED = -1 };

struct node {
    enum operation operation;
    int value, left, right;
    /* For `REPEAT`, whose `value` is the least count. */
    int most;
};

struct tree {
    struct node *nodes;
    struct member *members;
    int node_count, member_count, root;
};

/* The `value` of a `CHOICE` whose first way leads back to it. */
enum { LOOP = 1 };

struct state {
    enum operation operation;
    int value, next;
    /* The second choice of a `CHOICE`. */
    int other;
};

struct automaton {
    struct state *states;
    struct member *members;
    int count, start, has_references;
};

struct pattern_reader {
    struct regex *regex;
    const unsigned char *text;
    size_t length, position;
    struct tree tree;
    enum regex_status status;
};

struct subject {
    const struct regex *regex;
    const unsigned char *text;
    int length;
    int not_line_start, not_line_end;
};

struct span {
    int start, end;
};

/* Fills the reader's tree, which the caller frees, and its status. */
void regex_parse(struct pattern_reader *reader) PRIVATE(regex_parse);
/* Reads from just past a `[` to just past its `]`. */
enum operation regex_parse_list(struct pattern_reader *reader) PRIVATE(regex_parse_list);
void regex_add_member(struct tree *tree, struct member member) PRIVATE(regex_add_member);

/* Takes over the tree's members. */
struct automaton *regex_build(const struct tree *tree) PRIVATE(regex_build);

/* Makes room for one more item in an array that holds `count`. */
void *regex_grow(void *items, int count, size_t size) PRIVATE(regex_grow);

/* A byte of the pattern or the subject, in the form in which the two are compared. */
int regex_fold(const struct regex *regex, int byte) PRIVATE(regex_fold);
int regex_takes(const struct regex *regex, const struct state *state, int byte) PRIVATE(regex_takes);
/* Forks if need be. `start` is where the match began. */
int regex_anchor_holds(const struct subject *subject, const struct state *state, int start, int position)
    PRIVATE(regex_anchor_holds);

/* Tries each start from `first` to `last`, in either direction. Returns whether there is a match, and
 * fills as much of `groups` as `wanted` asks. Unless that is the groups, one span is room enough. */
enum wanted { ONLY_WHETHER, ONLY_START, WHOLE_MATCH, ALL_GROUPS };
int regex_search(const struct subject *subject, int first, int last, enum wanted wanted,
                 struct span *groups) PRIVATE(regex_search);

/* Finds the longest match from `start` that ends at or before `limit`, by trying each way in turn. */
int regex_backtrack(const struct subject *subject, int start, int limit, struct span *groups)
    PRIVATE(regex_backtrack);

#endif
