/* Node 0 sends a text to node 1, letter by letter, and repeats each until it is acknowledged.
 *
 *     everypath run stop_and_wait.c --nodes 2 --duplicate 1
 *
 * The receiver takes a duplicate for the next letter. With -DFIXED, each letter and acknowledgement has a number. */
#include <arpa/inet.h>
#include <assert.h>
#include <everypath.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>

enum { LENGTH = 3, PORT = 7000 };

struct frame {
    unsigned char number, letter;
};

static unsigned char text[LENGTH];
static unsigned received;

static void send_text(int line, const struct sockaddr_in *receiver) {
    klee_make_symbolic(text, sizeof text, "text");
    setsockopt(line, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_sec = 1}, sizeof(struct timeval));
    for (unsigned char number = 0; number < LENGTH; number++) {
        struct frame frame = {number, text[number]};
        unsigned char acknowledged;
        ssize_t size;
        do {
            sendto(line, &frame, sizeof frame, 0, (const struct sockaddr *)receiver, sizeof *receiver);
            size = recv(line, &acknowledged, 1, 0);
#ifdef FIXED
            while (size == 1 && acknowledged != number)
                size = recv(line, &acknowledged, 1, 0);
#endif
        } while (size != 1);
    }
}

static void has_the_senders_text(void) {
    unsigned char sent[LENGTH];
    everypath_peek(0, text, sizeof text, sent);
    assert(received == LENGTH && memcmp(text, sent, LENGTH) == 0);
}

static void receive_text(int line) {
    everypath_when_quiet(has_the_senders_text);
    for (;;) {
        struct frame frame;
        struct sockaddr_in sender;
        socklen_t size = sizeof sender;
        recvfrom(line, &frame, sizeof frame, 0, (struct sockaddr *)&sender, &size);
#ifdef FIXED
        int is_new = frame.number == received;
#else
        int is_new = received < LENGTH;
#endif
        if (is_new)
            text[received++] = frame.letter;
        sendto(line, &frame.number, 1, 0, (struct sockaddr *)&sender, size);
    }
}

int main(void) {
    struct sockaddr_in receiver = {AF_INET, htons(PORT), {inet_addr("127.0.1.2")}};
    int line = socket(AF_INET, SOCK_DGRAM, 0);
    if (everypath_node_id() == 0)
        send_text(line, &receiver);
    else if (bind(line, (struct sockaddr *)&receiver, sizeof receiver) == 0)
        receive_text(line);
    return 0;
}
