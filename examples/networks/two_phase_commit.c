/* Node 0 asks the others whether they can commit, and tells them the decision. All must decide alike.
 *
 *     everypath run two_phase_commit.c --nodes 3 --topology star --reboot 1
 *
 * A coordinator that reboots and finds no decision in its log aborts. But it writes the log only after it has told
 * the others, so one may have committed. With -DFIXED, it writes the log first. */
#include <assert.h>
#include <everypath.h>

enum { COORDINATOR = 0, PATIENCE_IN_MILLISECONDS = 1000 };
enum word { NOTHING, PREPARE, YES, NO, COMMIT, ABORT };

static struct {
    unsigned char vote, decision;
} record;

static void say(int node, unsigned char word) {
    everypath_send_packet(node, &word, 1);
}

static enum word hear(long milliseconds) {
    unsigned char word = NOTHING;
    everypath_receive_packet(&word, 1, NULL, milliseconds);
    return word;
}

static enum word hold_vote(void) {
    for (int node = 1; node < everypath_node_count(); node++) {
        say(node, PREPARE);
        if (hear(PATIENCE_IN_MILLISECONDS) != YES)
            return ABORT;
    }
    return COMMIT;
}

static void coordinate(void) {
    enum word decision = record.decision ? record.decision : everypath_restarts() ? ABORT : hold_vote();
#ifdef FIXED
    record.decision = decision;
#endif
    for (int node = 1; node < everypath_node_count(); node++)
        say(node, decision);
    record.decision = decision;
}

static void take_part(void) {
    while (!record.decision) {
        enum word word = hear(-1);
        if (word != PREPARE) {
            record.decision = word;
        } else {
            record.vote = klee_range(0, 2, "can_commit") ? YES : NO;
            say(COORDINATOR, record.vote);
        }
    }
}

/* A node that rebooted before it logged the decision stays in doubt, which is safe. */
static void agrees_with_the_coordinator(void) {
    unsigned char decided;
    everypath_peek(COORDINATOR, &record.decision, 1, &decided);
    assert(!record.decision || record.decision == decided);
    assert(record.decision != COMMIT || record.vote == YES);
}

int main(void) {
    everypath_persistent(&record, sizeof record, "record");
    if (everypath_node_id() == COORDINATOR) {
        coordinate();
    } else {
        everypath_when_quiet(agrees_with_the_coordinator);
        take_part();
    }
    return 0;
}
