#include <everypath.h>

extern int starts;
void start_once(void);

const char role = 'c';
static char answer;

__attribute__((constructor)) static void start(void) {
    start_once();
}

static void check(void) {
    char theirs;
    everypath_peek(3 - everypath_node_id(), &answer, 1, &theirs);
    klee_assert(theirs == 42);
    klee_assert(*(int *)everypath_shared("starts", sizeof(int)) == 3);
}

int main(void) {
    klee_assert(role == 'c' && starts == 1);
    everypath_when_quiet(check);
    everypath_receive_packet(&answer, 1, NULL, -1);
    return 0;
}
