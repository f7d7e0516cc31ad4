#include <everypath.h>

void start_once(void);

const char role = 's';

__attribute__((constructor)) static void start(void) {
    klee_assert(everypath_node_id() == 0);
    start_once();
}

int main(int count, char **words) {
    char answer = ANSWER;
    klee_assert(role == 's' && count == 1 && words[0][0]);
    everypath_send_packet(EVERYPATH_NEIGHBOURS, &answer, 1);
    return 0;
}
