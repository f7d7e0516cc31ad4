/* A protocol that SEED makes up. What a node does next depends on all that it has seen, and the outcome is what all
 * have seen in the end. TRANSPORT is PACKETS, UDP or TCP, and each node takes STEPS steps. */
#include <arpa/inet.h>
#include <assert.h>
#include <errno.h>
#include <everypath.h>
#include <poll.h>
#include <time.h>
#include <unistd.h>

enum { PACKETS, UDP, TCP };
enum { PORT = 7000, MOST_SOCKETS = 16 };

static unsigned history, stored;
static struct pollfd sockets[MOST_SOCKETS];
static int socket_count, connections[MOST_SOCKETS];

static unsigned mixed(unsigned state, unsigned value) {
    state = (state ^ value) * 0x9e3779b1u + 1;
    state = (state ^ state >> 15) * 0x85ebca6bu;
    return state ^ state >> 13;
}

static void see(unsigned value) {
    history = mixed(history, value);
}

static unsigned draw(unsigned count) {
    see(count);
    return history % count;
}

static struct sockaddr_in address_of(int node) {
    return (struct sockaddr_in){AF_INET, htons(PORT), {htonl(0x7f000101 + node)}};
}

static int watch(int descriptor) {
    sockets[socket_count++] = (struct pollfd){descriptor, POLLIN};
    return descriptor;
}

static void send_something(void) {
    int count = everypath_node_count(), node = (everypath_node_id() + 1 + draw(count - 1)) % count;
    struct sockaddr_in address = address_of(node);
    unsigned char bytes[2] = {draw(256), draw(256)};
    if (TRANSPORT == PACKETS) {
        everypath_send_packet(draw(6) ? node : EVERYPATH_NEIGHBOURS, bytes, sizeof bytes);
        return;
    }
    if (TRANSPORT == UDP && draw(3)) {
        see(sendto(sockets->fd, bytes, sizeof bytes, 0, (struct sockaddr *)&address, sizeof address));
        return;
    }
    if (!connections[node]) {
        connections[node] = watch(socket(AF_INET, TRANSPORT == UDP ? SOCK_DGRAM : SOCK_STREAM, 0));
        see(connect(connections[node], (struct sockaddr *)&address, sizeof address));
    }
    see(send(connections[node], bytes, sizeof bytes, MSG_NOSIGNAL));
}

static void receive_something(int milliseconds) {
    unsigned bytes = 0;
    if (TRANSPORT == PACKETS) {
        int from = -1;
        see(everypath_receive_packet(&bytes, sizeof bytes, &from, milliseconds));
        see(from), see(bytes);
        return;
    }
    see(poll(sockets, socket_count, milliseconds));
    for (int index = socket_count; index--;) {
        if (!sockets[index].revents)
            continue;
        see(index);
        if (TRANSPORT == TCP && index == 0) {
            watch(accept(sockets->fd, NULL, NULL));
        } else {
            see(recv(sockets[index].fd, &bytes, sizeof bytes, 0));
            see(bytes), see(errno);
        }
    }
}

static void step(void) {
    static const int patience[] = {-1, -1, 0, 10, 10, 20};
    unsigned action = draw(16);
    if (action < 5) {
        send_something();
    } else if (action == 5) {
        usleep(10000);
    } else if (action == 6) {
        stored = history;
    } else if (action == 7) {
        everypath_leave_network();
        receive_something(10 * draw(2));
        everypath_join_network();
    } else {
        receive_something(patience[draw(6)]);
        if (draw(2))
            send_something();
    }
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    see(now.tv_nsec);
}

static void report(void) {
    unsigned outcome = 0, other;
    for (int node = 0; node < everypath_node_count(); node++) {
        everypath_peek(node, &history, sizeof other, &other);
        outcome = mixed(outcome, other);
    }
    klee_print_expr("outcome", outcome);
    assert(outcome % 16 != 0);
    assert(outcome % 16 != 1);
}

int main(void) {
    int node = everypath_node_id();
    everypath_persistent(&stored, sizeof stored, "stored");
    history = mixed(mixed(SEED, node), stored);
    if (node == 0)
        everypath_when_quiet(report);
    if (TRANSPORT != PACKETS) {
        struct sockaddr_in own = address_of(node);
        watch(socket(AF_INET, TRANSPORT == UDP ? SOCK_DGRAM : SOCK_STREAM, 0));
        see(bind(sockets->fd, (struct sockaddr *)&own, sizeof own));
        if (TRANSPORT == TCP)
            listen(sockets->fd, MOST_SOCKETS);
    }
    if (node < 2)
        send_something();
    for (int count = 0; count < STEPS; count++)
        step();
    /* Only on the second node, or the bug of one node would end a path before that of another shows. */
    assert(node != 1 || draw(32));
    if (draw(2))
        pause();
    return 0;
}
