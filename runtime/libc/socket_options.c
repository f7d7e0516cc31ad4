/* The options of sockets. Most are only kept, since the model has nothing that they would tune. */
#include "socket.h"

enum { SOL_SOCKET = 1 };
enum { SO_TYPE = 3, SO_ERROR = 4, SO_LINGER = 13, SO_RCVTIMEO = 20, SO_SNDTIMEO = 21, SO_ACCEPTCONN = 30 };
enum { SO_PROTOCOL = 38, SO_DOMAIN = 39 };

static const struct {
    int level, name;
    enum { FLAG, NUMBER, DOUBLED } form;
    int at_first;
} plain_options[OPTION_COUNT] = {
    [REUSES_ADDRESS] = {SOL_SOCKET, 2},
    [REUSES_PORT] = {SOL_SOCKET, 15},
    [BROADCASTS] = {SOL_SOCKET, 6},
    [KEEPS_ALIVE] = {SOL_SOCKET, 9},
    [NO_DELAY] = {IPPROTO_TCP, 1},
    [SEND_BUFFER] = {SOL_SOCKET, 7, DOUBLED, 212992},
    [RECEIVE_BUFFER] = {SOL_SOCKET, 8, DOUBLED, 212992},
    [TYPE_OF_SERVICE] = {IPPROTO_IP, 1, NUMBER},
    [TIME_TO_LIVE] = {IPPROTO_IP, 2, NUMBER, 64},
    [KEEP_IDLE] = {IPPROTO_TCP, 4, NUMBER, 7200},
    [KEEP_INTERVAL] = {IPPROTO_TCP, 5, NUMBER, 75},
    [KEEP_COUNT] = {IPPROTO_TCP, 6, NUMBER, 9},
};

static enum option plain_option(int level, int name) {
    for (enum option option = 0; option < OPTION_COUNT; option++)
        if (plain_options[option].level == level && plain_options[option].name == name)
            return option;
    char text[80];
    format_to_text(text, sizeof text, "the socket option %d at level %d", name, level);
    __everypath_unsupported(text);
}

static uint64_t *time_limit(struct socket *socket, int level, int name) {
    if (level != SOL_SOCKET)
        return NULL;
    return name == SO_RCVTIMEO ? &socket->receive_limit : name == SO_SNDTIMEO ? &socket->send_limit : NULL;
}

static int set_time_limit(uint64_t *limit, const struct timeval *time) {
    const uint64_t longest = INT64_MAX / SECOND;
    if ((unsigned long)time->microseconds >= 1000000)
        return fail(EDOM);
    if (time->seconds < 0)
        *limit = 1;
    else
        *limit = (uint64_t)time->seconds < longest ? (uint64_t)time->seconds * SECOND + time->microseconds * 1000 : 0;
    return 0;
}

int setsockopt(int descriptor, int level, int name, const void *value, unsigned size) {
    struct open_file *file = socket_file(descriptor);
    if (!file)
        return -1;
    struct socket *socket = file->node->socket;
    if (level == IPPROTO_TCP && socket->type != SOCK_STREAM)
        return fail(ENOPROTOOPT);
    uint64_t *limit = time_limit(socket, level, name);
    if (limit)
        return size < sizeof(struct timeval) ? fail(EINVAL) : set_time_limit(limit, value);
    if (level == SOL_SOCKET && name == SO_LINGER) {
        if (size < sizeof socket->lingering_close)
            return fail(EINVAL);
        memcpy(&socket->lingering_close, value, sizeof socket->lingering_close);
        return 0;
    }
    enum option option = plain_option(level, name);
    if (size < (level == IPPROTO_IP ? 1 : sizeof(int)))
        return fail(EINVAL);
    int number = size < sizeof(int) ? *(const unsigned char *)value : *(const int *)value;
    int form = plain_options[option].form;
    socket->options[option] = form == FLAG ? number != 0 : form == DOUBLED ? 2 * number : number;
    socket->options_given |= 1 << option;
    return 0;
}

static int take_error(struct open_file *file) {
    struct socket *socket = file->node->socket;
    int saved_errno = errno;
    for (struct wait wait = socket_wait(file, MSG_DONTWAIT, 0); socket->state == CONNECTING && wait_on_socket(&wait) == 0;)
        continue;
    errno = saved_errno;
    int error = socket->error;
    socket->error = 0;
    return error;
}

static int number_of(struct open_file *file, int level, int name) {
    const struct socket *socket = file->node->socket;
    switch (level == SOL_SOCKET ? name : 0) {
    case SO_TYPE:
        return socket->type;
    case SO_ERROR:
        return take_error(file);
    case SO_ACCEPTCONN:
        return socket->state == ACCEPTING;
    case SO_PROTOCOL:
        return socket->type == SOCK_STREAM ? IPPROTO_TCP : IPPROTO_UDP;
    case SO_DOMAIN:
        return AF_INET;
    }
    enum option option = plain_option(level, name);
    return socket->options_given >> option & 1 ? socket->options[option] : plain_options[option].at_first;
}

static int give(void *value, unsigned *room, const void *whole, unsigned size) {
    if ((int)*room < 0)
        return fail(EINVAL);
    if (*room > size)
        *room = size;
    if (*room)
        memcpy(value, whole, *room);
    return 0;
}

int getsockopt(int descriptor, int level, int name, void *value, unsigned *size) {
    struct open_file *file = socket_file(descriptor);
    if (!file)
        return -1;
    struct socket *socket = file->node->socket;
    if (level == IPPROTO_TCP && socket->type != SOCK_STREAM)
        return fail(EOPNOTSUPP);
    uint64_t *limit = time_limit(socket, level, name);
    if (limit)
        return give(value, size, &(struct timeval){*limit / SECOND, *limit % SECOND / 1000}, sizeof(struct timeval));
    if (level == SOL_SOCKET && name == SO_LINGER)
        return give(value, size, &socket->lingering_close, sizeof socket->lingering_close);
    return give(value, size, &(int){number_of(file, level, name)}, sizeof(int));
}
