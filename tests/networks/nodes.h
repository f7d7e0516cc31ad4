/* Short forms for the programs in cli/networks.sh. */
#include <arpa/inet.h>
#include <assert.h>
#include <errno.h>
#include <everypath.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define NODE everypath_node_id()
#define AT(node, port) \
    (struct sockaddr *)&(struct sockaddr_in){AF_INET, htons(port), {htonl(0x7f000101 + (node))}}, sizeof(struct sockaddr_in)

/* Each text becomes one of the summary's messages. */
#define OUTCOME(...)                                    \
    do {                                                \
        char outcome[100];                              \
        snprintf(outcome, sizeof outcome, __VA_ARGS__); \
        klee_warning(outcome);                          \
    } while (0)

static inline int bound(int type, int port) {
    int descriptor = socket(AF_INET, type, 0);
    struct sockaddr_in any = {AF_INET, htons(port)};
    assert(bind(descriptor, (struct sockaddr *)&any, sizeof any) == 0);
    assert(type == SOCK_DGRAM || listen(descriptor, 1) == 0);
    return descriptor;
}

static inline int connected(int type, int node, int port) {
    int descriptor = socket(AF_INET, type, 0);
    return connect(descriptor, AT(node, port)) == 0 ? descriptor : -1;
}

static inline void say(int node, char letter) {
    everypath_send_packet(node, &letter, 1);
}

/* A dash for a time-out. */
static inline char hear(long milliseconds) {
    char letter = '-';
    everypath_receive_packet(&letter, 1, NULL, milliseconds);
    return letter;
}

static inline int milliseconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}
