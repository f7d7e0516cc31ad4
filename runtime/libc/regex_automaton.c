/* Building the automaton of a regular expression, and what its states test. Its choices are ordered
 * as glibc's are, since that decides what each group gets. */
#include "regex.h"

struct builder {
    const struct node *nodes;
    struct automaton *automaton;
    /* How many repeats enclose the node that is being built. */
    int repeats;
};

void *regex_grow(void *items, int count, size_t size) {
    enum { FIRST_CAPACITY = 8 };
    if (count == 0 && !items)
        return resize_block(NULL, FIRST_CAPACITY * size);
    if (count < FIRST_CAPACITY || count & (count - 1))
        return items;
    return resize_block(items, 2 * count * size);
}

static int add_state(struct builder *builder, struct state state) {
    struct automaton *automaton = builder->automaton;
    automaton->states = regex_grow(automaton->states, automaton->count, sizeof state);
    automaton->states[automaton->count] = state;
    automaton->has_references |= state.operation == REFERENCE;
    int looks_around = state.operation == REFERENCE || state.operation == ANCHOR;
    if ((looks_around && builder->repeats > 0) || (state.operation == GROUP_START && builder->repeats > 1))
        __everypath_assumes("the C library makes no mistake on a regular expression that repeats an anchor, "
                            "a back-reference or a repeated group, as glibc sometimes does");
    return automaton->count++;
}

/* Each of these adds states that lead to `next`, and returns the first. */
static int build(struct builder *builder, int index, int next);

static int build_group(struct builder *builder, const struct node *group, enum operation ending, int next) {
    next = add_state(builder, (struct state){ending, group->value, next});
    return add_state(builder, (struct state){GROUP_START, group->value, build(builder, group->left, next)});
}

static int build_optional(struct builder *builder, int index, int next) {
    const struct node *node = builder->nodes + index;
    return node->operation == GROUP ? build_group(builder, node, OPTIONAL_GROUP_END, next)
                                    : build(builder, index, next);
}

static int build_up_to(struct builder *builder, int body, int count, int next) {
    if (count == 1)
        return add_state(builder, (struct state){CHOICE, 0, build_optional(builder, body, next), next});
    int fewer = build_up_to(builder, body, count - 1, build(builder, body, next));
    return add_state(builder, (struct state){CHOICE, 0, fewer, next});
}

static int build_repeat(struct builder *builder, const struct node *repeat, int next) {
    builder->repeats++;
    if (repeat->most == UNBOUNDED) {
        next = add_state(builder, (struct state){CHOICE, LOOP, .other = next});
        int body = build_optional(builder, repeat->left, next);
        builder->automaton->states[next].next = body;
    } else if (repeat->most > repeat->value) {
        next = build_up_to(builder, repeat->left, repeat->most - repeat->value, next);
    }
    for (int copy = 0; copy < repeat->value; copy++)
        next = build(builder, repeat->left, next);
    builder->repeats--;
    return next;
}

static int build(struct builder *builder, int index, int next) {
    if (index == EMPTY)
        return next;
    const struct node *node = builder->nodes + index;
    for (; node->operation == SEQUENCE; node = builder->nodes + node->left)
        next = build(builder, node->right, next);
    if (node->operation == GROUP)
        return build_group(builder, node, GROUP_END, next);
    if (node->operation == REPEAT)
        return build_repeat(builder, node, next);
    if (node->operation != CHOICE)
        return add_state(builder, (struct state){node->operation, node->value, next});
    int left = build(builder, node->left, next), right = build(builder, node->right, next);
    return add_state(builder, node->left == EMPTY ? (struct state){CHOICE, 0, right, left}
                                                  : (struct state){CHOICE, 0, left, right});
}

struct automaton *regex_build(const struct tree *tree) {
    struct builder builder = {tree->nodes, resize_block(NULL, sizeof(struct automaton))};
    *builder.automaton = (struct automaton){.members = tree->members};
    builder.automaton->start = build(&builder, tree->root, add_state(&builder, (struct state){ACCEPT}));
    return builder.automaton;
}

int regex_fold(const struct regex *regex, int byte) {
    if (regex->translation)
        byte = regex->translation[byte];
    return regex->syntax & IGNORES_CASE ? TO_UPPER(byte) : byte;
}

static int has_member(const struct regex *regex, const struct member *member, int byte) {
    if (!member->class)
        return (member->least <= byte) & (byte <= member->most);
    if (!regex->translation)
        return is_in_class(byte, member->class);
    int found = 0;
    for (int original = 0; original < 128; original++)
        if (is_in_class(original, member->class))
            found |= regex->translation[original] == byte;
    return found;
}

int regex_takes(const struct regex *regex, const struct state *state, int byte) {
    if (state->operation == BYTE)
        return state->value == byte;
    const struct member *member = regex->automaton->members + state->value;
    int found = has_member(regex, member, byte);
    while (!member++->is_last)
        found |= has_member(regex, member, byte);
    return found ^ (state->operation == NEGATED_SET);
}

static int byte_at(const struct subject *subject, int position) {
    if (position < 0 || position >= subject->length)
        return -1;
    return regex_fold(subject->regex, subject->text[position]);
}

static int ends_pattern(const struct state *states, const struct state *state) {
    do
        state = states + state->next;
    while (state->operation == GROUP_END || state->operation == OPTIONAL_GROUP_END || state->operation == ANCHOR);
    return state->operation == ACCEPT;
}

static int is_line_edge(const struct subject *subject, int neighbour, int inside_match) {
    if (subject->regex->newline_anchors)
        return neighbour == '\n';
    /* glibc's answer here depends on which of its matchers runs. */
    if (inside_match && neighbour == '\n')
        __everypath_unsupported("a newline beside an anchor in the middle of a regular expression");
    return 0;
}

#define IS_WORD(c) (IS_ALNUM(c) | ((c) == '_'))

static int anchor_condition(const struct subject *subject, const struct state *state, int start, int position) {
    int before = byte_at(subject, position - 1), after = byte_at(subject, position);
    switch (state->value) {
    case LINE_START:
        return position == 0 ? !subject->not_line_start : is_line_edge(subject, before, position > start);
    case LINE_END:
        if (position == subject->length)
            return !subject->not_line_end;
        return is_line_edge(subject, after, !ends_pattern(subject->regex->automaton->states, state));
    case TEXT_START:
        return position == 0;
    case TEXT_END:
        return position == subject->length;
    case WORD_START:
        return IS_WORD(before) < IS_WORD(after);
    case WORD_END:
        return IS_WORD(before) > IS_WORD(after);
    default:
        return (IS_WORD(before) == IS_WORD(after)) ^ (state->value == WORD_EDGE);
    }
}

int regex_anchor_holds(const struct subject *subject, const struct state *state, int start, int position) {
    return fork_on_value(anchor_condition(subject, state, start, position), 0, 1);
}
