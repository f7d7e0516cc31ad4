/* Matching one way at a time, which finds what the groups hold and follows back-references. */
#include "regex.h"

/* A choice that is left to try, or else a value to put back on the way to one. */
struct step {
    int *place;
    int value, position;
};

struct walk {
    const struct subject *subject;
    int start, limit, position, group_count;
    struct span *groups;
    /* The groups as they were when one last closed on some text. */
    struct span *settled;
    /* By state, the position at which this way last passed it. */
    int *passed_at;
    /* By position and state, whether a byte was taken there. Null if groups can change the outcome. */
    char *tried;
    struct step *steps;
    int step_count;
};

enum { DEAD_END = -1 };

static void push(struct walk *walk, struct step step) {
    walk->steps = regex_grow(walk->steps, walk->step_count, sizeof step);
    walk->steps[walk->step_count++] = step;
}

static void assign(struct walk *walk, int *place, int value) {
    if (*place == value)
        return;
    push(walk, (struct step){place, *place});
    *place = value;
}

static void assign_groups(struct walk *walk, struct span *target, const struct span *source) {
    for (int number = 1; number <= walk->group_count; number++) {
        assign(walk, &target[number].start, source[number].start);
        assign(walk, &target[number].end, source[number].end);
    }
}

static int back_up(struct walk *walk) {
    while (walk->step_count > 0) {
        struct step step = walk->steps[--walk->step_count];
        if (!step.place) {
            walk->position = step.position;
            return step.value;
        }
        *step.place = step.value;
    }
    return DEAD_END;
}

static int byte_at(const struct walk *walk, int position) {
    return regex_fold(walk->subject->regex, walk->subject->text[position]);
}

static int take_byte(struct walk *walk, const struct state *state) {
    const struct regex *regex = walk->subject->regex;
    if (walk->position >= walk->limit)
        return DEAD_END;
    if (walk->tried) {
        size_t row = walk->position - walk->start;
        char *tried = walk->tried + row * regex->automaton->count + (state - regex->automaton->states);
        if (*tried)
            return DEAD_END;
        *tried = 1;
    }
    if (!regex_takes(regex, state, byte_at(walk, walk->position++)))
        return DEAD_END;
    return state->next;
}

static int take_reference(struct walk *walk, const struct state *state) {
    struct span group = walk->groups[state->value];
    if (group.end < 0 || group.end - group.start > walk->limit - walk->position)
        return DEAD_END;
    int same = 1;
    for (int index = group.start; index < group.end; index++)
        same &= byte_at(walk, index) == byte_at(walk, walk->position++);
    if (!same)
        return DEAD_END;
    return state->next;
}

/* An empty last round of a repeated group does not replace what earlier rounds took. */
static void close_group(struct walk *walk, const struct state *state) {
    struct span *group = walk->groups + state->value;
    assign(walk, &group->end, walk->position);
    if (group->start < group->end)
        assign_groups(walk, walk->settled, walk->groups);
    else if (state->operation == OPTIONAL_GROUP_END && walk->settled[state->value].start >= 0)
        assign_groups(walk, walk->groups, walk->settled);
}

static int follow(struct walk *walk, const struct state *states, int index) {
    const struct state *state = states + index;
    int again = walk->passed_at[index] == walk->position;
    assign(walk, walk->passed_at + index, walk->position);
    switch (state->operation) {
    case CHOICE:
        /* A loop ends after a round that took nothing. */
        if (state->value == LOOP && again)
            return state->other;
        push(walk, (struct step){NULL, state->other, walk->position});
        return state->next;
    case ANCHOR:
        return regex_anchor_holds(walk->subject, state, walk->start, walk->position) ? state->next : DEAD_END;
    case REFERENCE:
        return take_reference(walk, state);
    case GROUP_START:
        assign(walk, &walk->groups[state->value].start, walk->position);
        assign(walk, &walk->groups[state->value].end, -1);
        return state->next;
    case GROUP_END: case OPTIONAL_GROUP_END:
        close_group(walk, state);
        return state->next;
    default:
        return take_byte(walk, state);
    }
}

static void *filled_block(int byte, size_t size) {
    return memset(resize_block(NULL, size), byte, size);
}

int regex_backtrack(const struct subject *subject, int start, int limit, struct span *groups) {
    const struct automaton *automaton = subject->regex->automaton;
    size_t groups_size = (subject->regex->group_count + 1) * sizeof *groups;
    struct walk walk = {
        subject, start, limit, start, subject->regex->group_count,
        .groups = filled_block(-1, groups_size),
        .settled = filled_block(-1, groups_size),
        .passed_at = filled_block(-1, automaton->count * sizeof(int)),
        .tried = automaton->has_references ? NULL : filled_block(0, (size_t)(limit - start + 1) * automaton->count),
    };
    int longest = -1;
    for (int index = automaton->start; index != DEAD_END && longest < limit;) {
        if (automaton->states[index].operation != ACCEPT) {
            index = follow(&walk, automaton->states, index);
        } else {
            if (walk.position > longest) {
                longest = walk.position;
                memmove(groups, walk.groups, groups_size);
                groups[0] = (struct span){start, longest};
            }
            index = DEAD_END;
        }
        if (index == DEAD_END)
            index = back_up(&walk);
    }
    free(walk.groups);
    free(walk.settled);
    free(walk.passed_at);
    free(walk.tried);
    free(walk.steps);
    return longest >= 0;
}
