/* Finding the leftmost longest match. All the states advance together, each under the condition on
 * the input that reaches it, so paths fork on where a match starts and ends, and not on its bytes. */
#include "regex.h"

/* The states that wait for a byte, or accept. */
struct frontier {
    int *states, count;
    /* By state. */
    int *conditions;
};

struct run {
    const struct subject *subject;
    const struct state *states;
    struct frontier current, following;
    /* By state, the last walk that passed it. */
    int *marks, walk;
    int *pending;
    /* By position, the condition under which a match ends there. */
    int *ends;
    int start;
};

enum { ACCEPTING_STATE = 0 };

/* Adds the states that `index` leads to without taking a byte. */
static void spread(struct run *run, int index, int position, int condition) {
    struct frontier *frontier = &run->following;
    int count = 0;
    run->walk++;
    for (run->pending[count++] = index; count > 0;) {
        for (index = run->pending[--count]; run->marks[index] != run->walk; index = run->states[index].next) {
            const struct state *state = run->states + index;
            run->marks[index] = run->walk;
            if (state->operation <= NEGATED_SET || state->operation == ACCEPT) {
                if (!may_hold(frontier->conditions[index]))
                    frontier->states[frontier->count++] = index;
                frontier->conditions[index] |= condition;
                break;
            }
            if (state->operation == CHOICE)
                run->pending[count++] = state->other;
            if (state->operation == ANCHOR && !regex_anchor_holds(run->subject, state, run->start, position))
                break;
        }
    }
}

/* Fills `ends` from the start up to the position that it returns. */
static int find_ends(struct run *run) {
    const struct subject *subject = run->subject;
    spread(run, subject->regex->automaton->start, run->start, 1);
    for (int position = run->start;; position++) {
        struct frontier current = run->following;
        run->following = run->current;
        run->current = current;
        run->ends[position] = current.conditions[ACCEPTING_STATE];
        for (int slot = 0; slot < current.count; slot++) {
            int index = current.states[slot], condition = current.conditions[index];
            current.conditions[index] = 0;
            if (index == ACCEPTING_STATE || position >= subject->length)
                continue;
            int byte = regex_fold(subject->regex, subject->text[position]);
            condition &= regex_takes(subject->regex, run->states + index, byte);
            if (may_hold(condition))
                spread(run, run->states[index].next, position + 1, condition);
        }
        run->current.count = 0;
        if (!run->following.count)
            return position;
    }
}

static int search_together(struct run *run, int first, int last, enum wanted wanted, struct span *groups) {
    int found = 0;
    for (run->start = first;; run->start += first < last ? 1 : -1) {
        int end = find_ends(run), found_here = 0;
        for (int position = run->start; position <= end; position++)
            found_here |= run->ends[position];
        if (wanted == ONLY_WHETHER && is_symbolic_int(found_here)) {
            found |= found_here;
        } else if (found_here) {
            while (wanted >= WHOLE_MATCH && !run->ends[end])
                end--;
            groups[0] = (struct span){run->start, end};
            return wanted != ALL_GROUPS || regex_backtrack(run->subject, run->start, end, groups);
        }
        if (run->start == last)
            return fork_on_value(found, 0, 1);
    }
}

static int search_by_backtracking(const struct subject *subject, int first, int last, enum wanted wanted,
                                  struct span *groups) {
    struct span own[subject->regex->group_count + 1];
    for (int start = first;; start += first < last ? 1 : -1) {
        if (regex_backtrack(subject, start, subject->length, own)) {
            memmove(groups, own, wanted == ALL_GROUPS ? sizeof own : sizeof *own);
            return 1;
        }
        if (start == last)
            return 0;
    }
}

int regex_search(const struct subject *subject, int first, int last, enum wanted wanted,
                 struct span *groups) {
    const struct automaton *automaton = subject->regex->automaton;
    if (automaton->has_references)
        return search_by_backtracking(subject, first, last, wanted, groups);
    if (wanted == ALL_GROUPS && subject->regex->group_count == 0)
        wanted = WHOLE_MATCH;
    size_t count = automaton->count;
    int *block = resize_block(NULL, (6 * count + subject->length + 1) * sizeof(int));
    memset(block, 0, 3 * count * sizeof(int));
    struct run run = {
        .subject = subject,
        .states = automaton->states,
        .current = {.conditions = block, .states = block + 3 * count},
        .following = {.conditions = block + count, .states = block + 4 * count},
        .marks = block + 2 * count,
        .pending = block + 5 * count,
        .ends = block + 6 * count,
    };
    int found = search_together(&run, first, last, wanted, groups);
    free(block);
    return found;
}
