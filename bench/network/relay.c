/* A symbolic reading travels along a line of nodes. Each hop is repeated until it is acknowledged. */
#include <arpa/inet.h>
#include <assert.h>
#include <everypath.h>
#include <poll.h>
#include <sys/socket.h>

struct frame {
    enum { READING, ACKNOWLEDGEMENT } kind;
    int reading;
};

static int reading, has_reading;

static struct sockaddr_in address_of(int node) {
    return (struct sockaddr_in){AF_INET, htons(7000), {htonl(0x7f000101 + node)}};
}

static void send_frame(int line, int node, struct frame frame) {
    struct sockaddr_in address = address_of(node);
    sendto(line, &frame, sizeof frame, 0, (struct sockaddr *)&address, sizeof address);
}

static void has_the_first_nodes_reading(void) {
    int first;
    everypath_peek(0, &reading, sizeof reading, &first);
    assert(has_reading && reading == first);
}

int main(void) {
    int node = everypath_node_id(), line = socket(AF_INET, SOCK_DGRAM, 0);
    int is_done = node == everypath_node_count() - 1, must_send = node == 0;
    struct sockaddr_in own = address_of(node);
    if (bind(line, (struct sockaddr *)&own, sizeof own) < 0)
        return 1;
    if (node == 0)
        reading = klee_int("reading"), has_reading = 1;
    if (is_done)
        everypath_when_quiet(has_the_first_nodes_reading);
    for (;;) {
        if (must_send && !is_done)
            send_frame(line, node + 1, (struct frame){READING, reading});
        must_send = poll(&(struct pollfd){line, POLLIN}, 1, has_reading && !is_done ? 100 : -1) == 0;
        struct frame frame;
        if (must_send || recv(line, &frame, sizeof frame, 0) != sizeof frame)
            continue;
        if (frame.kind == ACKNOWLEDGEMENT) {
            is_done = 1;
        } else {
            send_frame(line, node - 1, (struct frame){ACKNOWLEDGEMENT});
            must_send = !has_reading;
            reading = frame.reading, has_reading = 1;
        }
    }
}
