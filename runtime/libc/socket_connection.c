/* How TCP connections begin and end. */
#include "socket.h"

unsigned new_connection(void) {
    return network->connections += 2;
}

struct header segment_header(const struct socket *socket, enum packet_kind kind) {
    return (struct header){kind, socket->peer_node, socket->local, socket->peer, socket->connection ^ 1};
}

static void tell_peer(const struct socket *socket, enum packet_kind kind) {
    transmit(make_packet(segment_header(socket, kind), 0));
}

static void offer_reboot_before_telling(const struct socket *socket) {
    if (socket->peer_node != own_node)
        offer_reboot();
}

static int begin_connecting(struct socket *socket, struct endpoint peer) {
    struct header header;
    if (route(socket, peer, &header) < 0)
        return -1;
    if (header.to == EVERYPATH_OUTSIDE && !(world.outside_packets && own_node == 0))
        return fail(ENETUNREACH);
    if (header.to >= 0 && header.to != own_node && !(own_member->reaches & ONLY(header.to)))
        return fail(EHOSTUNREACH);
    socket->local = header.source;
    socket->peer = header.destination;
    socket->peer_node = header.to;
    socket->connection = new_connection();
    socket->state = header.to == EVERYPATH_OUTSIDE ? CONNECTED : CONNECTING;
    socket->is_connect_unreported = 1;
    offer_reboot_before_telling(socket);
    tell_peer(socket, CONNECT);
    return 0;
}

int stream_connect(struct open_file *file, struct endpoint peer) {
    struct socket *socket = file->node->socket;
    int is_first = socket->state == UNCONNECTED;
    if (!is_first && !socket->is_connect_unreported)
        return fail(EISCONN);
    if (is_first && begin_connecting(socket, peer) < 0)
        return -1;
    if (is_first && file->flags & O_NONBLOCK)
        return fail(EINPROGRESS);
    for (struct wait wait = socket_wait(file, 0, socket->send_limit); socket->state == CONNECTING;)
        if (wait_on_socket(&wait) < 0)
            return errno == EINTR ? -1 : fail(is_first ? EINPROGRESS : EALREADY);
    socket->is_connect_unreported = 0;
    if (socket->state == CONNECTED)
        return 0;
    socket->state = UNCONNECTED;
    socket->connection = socket->is_shut_for_reading = socket->is_shut_for_writing = 0;
    if (!socket->is_address_chosen)
        socket->local.address = 0;
    return socket->error ? report_error(socket) : fail(ECONNABORTED);
}

int listen(int descriptor, int backlog) {
    (void)backlog;
    struct open_file *file = socket_file(descriptor);
    if (!file)
        return -1;
    struct socket *socket = file->node->socket;
    if (socket->type != SOCK_STREAM)
        return fail(EOPNOTSUPP);
    if (socket->state != UNCONNECTED)
        return socket->state == ACCEPTING ? 0 : fail(EINVAL);
    if (bind_any_port(socket) < 0 || is_port_taken(socket, socket->local))
        return fail(EADDRINUSE);
    socket->state = ACCEPTING;
    return 0;
}

static struct socket *first_unaccepted(const struct socket *listener) {
    struct socket *socket = own_member->sockets;
    while (socket && socket->listener != listener)
        socket = socket->next;
    return socket;
}

static int accept_with(int descriptor, void *name, unsigned *size, int flags) {
    struct open_file *file = socket_file(descriptor);
    if (!file)
        return -1;
    struct socket *listener = file->node->socket, *socket;
    if (flags & ~(O_NONBLOCK | O_CLOEXEC))
        return fail(EINVAL);
    if (listener->type != SOCK_STREAM)
        return fail(EOPNOTSUPP);
    for (struct wait wait = socket_wait(file, 0, listener->receive_limit); !(socket = first_unaccepted(listener));) {
        if (listener->state != ACCEPTING)
            return fail(EINVAL);
        if (wait_on_socket(&wait) < 0)
            return -1;
    }
    socket->listener = NULL;
    if (name)
        write_endpoint(socket->peer, name, size);
    return open_socket(socket, flags);
}

int accept(int descriptor, void *name, unsigned *size) {
    return accept_with(descriptor, name, size, 0);
}

int accept4(int descriptor, void *name, unsigned *size, int flags) {
    return accept_with(descriptor, name, size, flags);
}

void finish_writing(struct socket *socket) {
    if (socket->is_shut_for_writing)
        return;
    offer_reboot_before_telling(socket);
    socket->is_shut_for_writing = 1;
    tell_peer(socket, FINISH);
}

static void abandon(struct socket *socket) {
    remove_socket(socket);
    socket->is_closed = 1;
    if (socket->state == CONNECTED)
        tell_peer(socket, RESET);
}

void stop_accepting(struct socket *listener) {
    listener->state = UNCONNECTED;
    for (struct socket *socket; (socket = first_unaccepted(listener));)
        abandon(socket);
}

void close_stream(struct socket *socket) {
    if (socket->state == ACCEPTING)
        stop_accepting(socket);
    if (socket->state != CONNECTED) {
        remove_socket(socket);
    } else if (socket->queue || (socket->lingering_close.is_on && !socket->lingering_close.seconds)) {
        offer_reboot_before_telling(socket);
        abandon(socket);
    } else {
        /* It stays until the peer has finished too, which is then no cause for a reset. */
        finish_writing(socket);
        if (socket->has_peer_finished)
            remove_socket(socket);
    }
}

int stream_events(const struct socket *socket) {
    if (socket->state == ACCEPTING)
        return first_unaccepted(socket) ? POLLIN : 0;
    return socket->state == CONNECTING ? 0 : socket->state == UNCONNECTED ? POLLOUT | POLLHUP : POLLOUT;
}

static struct socket *admit(struct socket *listener, const struct packet *packet) {
    struct socket *socket = add_socket(SOCK_STREAM);
    *socket = *listener;
    socket->next = NULL;
    socket->awaited_kinds = 0;
    socket->state = CONNECTED;
    socket->listener = listener;
    socket->local = packet->header.destination;
    socket->peer = packet->header.source;
    socket->peer_node = packet->from;
    socket->connection = packet->header.connection;
    tell_peer(socket, ACCEPTED);
    return socket;
}

static void take_reset(struct socket *socket) {
    socket->error = socket->state == CONNECTING ? ECONNREFUSED : socket->has_peer_finished ? EPIPE : ECONNRESET;
    socket->state = BROKEN;
    socket->is_shut_for_reading = socket->is_shut_for_writing = 1;
}

void take_segment(struct packet *packet) {
    const struct header *header = &packet->header;
    struct socket *socket = socket_for(own_member, header);
    if (socket && socket->is_closed) {
        remove_socket(socket);
        socket = header->kind == FINISH ? socket : NULL;
    }
    if (!socket || socket->state == BROKEN) {
        struct header reset = {RESET, packet->from, header->destination, header->source, header->connection ^ 1};
        if (header->kind != RESET && !socket)
            transmit(make_packet(reset, 0));
    } else if (header->kind == ACCEPTED) {
        socket->state = CONNECTED;
    } else if (header->kind == FINISH) {
        socket->has_peer_finished = socket->is_shut_for_reading = 1;
    } else if (header->kind == RESET) {
        take_reset(socket);
    } else {
        if (header->kind == CONNECT)
            socket = admit(socket, packet);
        if (packet->size) {
            socket->queued_bytes += packet->size;
            append_packet(&socket->queue, packet);
            return;
        }
    }
    discard_packet(packet);
}
