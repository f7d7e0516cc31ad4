/* Sockets as descriptors, and the calls that UDP and TCP have in common. */
#include "socket.h"

enum { SHUT_RD, SHUT_WR, SHUT_RDWR };

struct socket *add_socket(int type) {
    struct socket *socket = __everypath_shared_allocate(sizeof *socket), **end = &own_member->sockets;
    socket->type = type;
    while (*end)
        end = &(*end)->next;
    return *end = socket;
}

void remove_socket(struct socket *socket) {
    struct socket **place = &own_member->sockets;
    while (*place && *place != socket)
        place = &(*place)->next;
    if (*place)
        *place = socket->next;
}

void close_socket(struct socket *socket) {
    if (socket->is_closed)
        return;
    if (socket->type == SOCK_STREAM)
        close_stream(socket);
    else
        remove_socket(socket);
    socket->is_closed = 1;
    for (struct packet *packet; (packet = socket->queue); discard_packet(packet))
        socket->queue = packet->next;
}

static void close_file(struct open_file *file) {
    send_gathered();
    linger_before_closing(file->node->socket);
    close_socket(file->node->socket);
}

static ssize_t read_file(struct open_file *file, void *bytes, size_t size) {
    return size ? socket_transfer(file, READING, &(struct iovec){bytes, size}, 1) : 0;
}

static ssize_t write_file(struct open_file *file, const void *bytes, size_t size) {
    return socket_transfer(file, WRITING, &(struct iovec){(void *)bytes, size}, 1);
}

static int file_events(struct open_file *file) {
    send_gathered();
    struct socket *socket = file->node->socket;
    int events = socket->type == SOCK_STREAM ? stream_events(socket) : POLLOUT;
    if (socket->is_shut_for_reading)
        events |= POLLIN | POLLRDHUP | (socket->is_shut_for_writing ? POLLHUP : 0);
    return events | (socket->queue ? POLLIN : 0) | (socket->error ? POLLERR : 0);
}

static void await_file(struct open_file *file) {
    file->node->socket->awaited_kinds = -1;
}

static int count_unread(struct open_file *file) {
    send_gathered();
    struct socket *socket = file->node->socket;
    if (socket->state == ACCEPTING)
        return fail(EINVAL);
    int saved_errno = errno;
    for (struct wait wait = socket_wait(file, MSG_DONTWAIT, 0); !socket->queue && wait_on_socket(&wait) == 0;)
        continue;
    errno = saved_errno;
    if (socket->type == SOCK_DGRAM)
        return socket->queue ? socket->queue->size : 0;
    do
        socket->awaited_kinds = 1 << DATA;
    while (linger());
    return socket->queued_bytes;
}

int open_socket(struct socket *socket, int flags) {
    static const struct file_operations operations = {.read = read_file,
                                                      .write = write_file,
                                                      .close = close_file,
                                                      .events = file_events,
                                                      .transfer = socket_transfer,
                                                      .count_unread = count_unread,
                                                      .await = await_file};
    struct node *node = node_create(S_IFSOCK, 0777);
    node->operations = &operations;
    node->socket = socket;
    return node_open(node, O_RDWR | flags);
}

struct open_file *socket_file(int descriptor) {
    struct open_file *file = usable_file(descriptor, -1);
    if (file && (!file->node || !file->node->socket)) {
        errno = ENOTSOCK;
        return NULL;
    }
    if (file)
        send_gathered();
    return file;
}

int report_error(struct socket *socket) {
    errno = socket->error;
    socket->error = 0;
    return -1;
}

struct wait socket_wait(struct open_file *file, int flags, uint64_t limit) {
    if (flags & MSG_DONTWAIT || file->flags & O_NONBLOCK)
        return (struct wait){.deadline = network->now, .restarts = 1};
    return limit ? (struct wait){.deadline = deadline_after(0, limit)} : (struct wait){.deadline = NEVER, .restarts = 1};
}

int wait_on_socket(struct wait *wait) {
    return wait_for_change(wait) == 0 ? 0 : fail(errno == ETIMEDOUT ? EAGAIN : errno);
}

int socket(int family, int type, int protocol) {
    if (family != AF_INET)
        __everypath_unsupported(family == AF_INET6 ? "an IPv6 socket" : "a socket of a family other than AF_INET");
    require_network();
    int flags = type & (O_NONBLOCK | O_CLOEXEC);
    type &= ~flags;
    if (type != SOCK_STREAM && type != SOCK_DGRAM)
        __everypath_unsupported("a socket that is neither UDP nor TCP");
    if (protocol != 0 && protocol != IPPROTO_TCP && protocol != IPPROTO_UDP)
        __everypath_unsupported("a socket that is neither UDP nor TCP");
    if (protocol == (type == SOCK_STREAM ? IPPROTO_UDP : IPPROTO_TCP))
        return fail(EPROTONOSUPPORT);
    ASSUME_ONCE("the buffers and backlogs of sockets never fill");
    if (type == SOCK_DGRAM)
        return open_socket(add_socket(SOCK_DGRAM), flags);
    ASSUME_ONCE("TCP hides drops and duplicates, never gives up on a peer, and has no TIME_WAIT; only "
                "--reorder delays a send, or splits it, within its first 64 bytes or before its last");
    return open_socket(add_socket(SOCK_STREAM), flags);
}

int connect(int descriptor, const void *name, unsigned size) {
    struct open_file *file = socket_file(descriptor);
    if (!file)
        return -1;
    struct socket *socket = file->node->socket;
    if (size >= sizeof(uint16_t) && ((const struct sockaddr_in *)name)->family == AF_UNSPEC) {
        if (socket->type == SOCK_STREAM)
            __everypath_unsupported("dissolving a TCP connection with AF_UNSPEC");
        socket->state = UNCONNECTED;
        if (!socket->is_address_chosen)
            socket->local.address = 0;
        return 0;
    }
    struct endpoint peer;
    if (read_endpoint(name, size, &peer) < 0)
        return -1;
    return socket->type == SOCK_STREAM ? stream_connect(file, peer) : datagram_connect(socket, peer);
}

int shutdown(int descriptor, int how) {
    struct open_file *file = socket_file(descriptor);
    if (!file)
        return -1;
    if ((unsigned)how > SHUT_RDWR)
        return fail(EINVAL);
    struct socket *socket = file->node->socket;
    if (socket->state == ACCEPTING) {
        if (how != SHUT_WR)
            stop_accepting(socket);
        return 0;
    }
    if (socket->state == CONNECTING)
        __everypath_unsupported("`shutdown` of a socket that is still connecting");
    if (socket->type == SOCK_STREAM &&
        (socket->state != CONNECTED || (socket->has_peer_finished && socket->is_shut_for_writing)))
        return fail(ENOTCONN);
    if (how != SHUT_WR)
        socket->is_shut_for_reading = 1;
    if (how != SHUT_RD && socket->type == SOCK_STREAM)
        finish_writing(socket);
    else if (how != SHUT_RD)
        socket->is_shut_for_writing = 1;
    return socket->state == CONNECTED ? 0 : fail(ENOTCONN);
}
