/* The bytes of a TCP connection. Each send is one segment, and a read may see any number of them. */
#include "socket.h"

/* The library's streams write at once, and often byte by byte, where glibc's would send one segment. */
static struct packet *gathered;

void send_gathered(void) {
    struct packet *packet = gathered;
    if (!packet)
        return;
    gathered = NULL;
    if (packet->header.to != own_node)
        offer_reboot();
    transmit(packet);
}

static int is_written_by_stream(const struct open_file *file) {
    int saved_errno = errno, is_found = 0;
    for (FILE *stream = all_streams; stream && !is_found; stream = stream->chain)
        is_found = stream->is_unflushed && !stream->cookie && descriptor_file(stream->descriptor) == file;
    errno = saved_errno;
    return is_found;
}

static void gather(const struct socket *socket, const struct message *message, size_t size) {
    if (gathered && (gathered->header.connection != (socket->connection ^ 1) || size > LARGEST_PACKET - gathered->size))
        send_gathered();
    if (!gathered) {
        gathered = make_packet(segment_header(socket, DATA), LARGEST_PACKET);
        gathered->size = 0;
    }
    copy_message(WRITING, message, 0, gathered->bytes + gathered->size, size);
    gathered->size += size;
}

static int is_between_nodes(const struct socket *socket) {
    return socket->type == SOCK_STREAM && socket->state == CONNECTED && socket->peer_node >= 0 &&
           socket->peer_node != own_node;
}

static int refuse_writing(struct socket *socket, int flags) {
    int error = socket->error ? socket->error : EPIPE;
    socket->error = 0;
    if (error == EPIPE && !(flags & MSG_NOSIGNAL)) {
        signal_post(this_process(), SIGPIPE, (struct cause){SI_USER, this_process()->id});
        signals_deliver();
    }
    return fail(error);
}

ssize_t stream_send(struct open_file *file, const struct message *message, int flags) {
    struct socket *socket = file->node->socket;
    size_t size = message_size(message);
    int is_gathered = is_written_by_stream(file) && size <= LARGEST_PACKET;
    if (!is_gathered)
        send_gathered();
    for (struct wait wait = socket_wait(file, flags, socket->send_limit); socket->state == CONNECTING;)
        if (wait_on_socket(&wait) < 0)
            return -1;
    if (socket->has_sent && !gathered && is_between_nodes(socket))
        linger_for_refusal(socket, RESET);
    if (socket->state != CONNECTED || socket->is_shut_for_writing)
        return refuse_writing(socket, flags);
    if (size == 0)
        return 0;
    socket->has_sent = 1;
    socket->lingering_reads = 0;
    if (is_gathered) {
        gather(socket, message, size);
        return size;
    }
    if (socket->peer_node != own_node)
        offer_reboot();
    for (size_t sent = 0;; sent += LARGEST_PACKET) {
        int is_last = size - sent <= LARGEST_PACKET;
        struct packet *packet = make_packet(segment_header(socket, DATA), is_last ? size - sent : LARGEST_PACKET);
        copy_message(WRITING, message, sent, packet->bytes, packet->size);
        transmit(packet);
        if (is_last)
            return size;
    }
}

static void let_more_arrive(struct socket *socket, size_t room) {
    while (is_between_nodes(socket) && !socket->has_peer_finished && socket->queued_bytes < room) {
        if (socket->lingering_reads == MOST_LINGERING) {
            ASSUME_ONCE("of TCP sends in a row, only the first 9 may join in one read, unless the reader "
                        "is busy");
            return;
        }
        socket->lingering_reads++;
        socket->awaited_kinds = 1 << DATA;
        if (!linger())
            return;
    }
}

void linger_before_closing(struct socket *socket) {
    while (is_between_nodes(socket) && !socket->is_closed && !socket->has_peer_finished && !socket->queue) {
        socket->awaited_kinds = 1 << DATA;
        if (!linger())
            return;
    }
}

static size_t take_bytes(struct socket *socket, const struct message *message, size_t room, int flags) {
    size_t count = 0;
    for (struct packet *packet = socket->queue, *next; packet; packet = next) {
        size_t size = packet->size - packet->taken;
        int is_all = size <= room - count;
        if (!is_all)
            size = room - count;
        if (!(flags & MSG_TRUNC))
            copy_message(READING, message, count, packet->bytes + packet->taken, size);
        count += size;
        next = is_all ? packet->next : NULL;
        if (flags & MSG_PEEK)
            continue;
        socket->queued_bytes -= size;
        packet->taken += size;
        if (is_all) {
            socket->queue = next;
            discard_packet(packet);
        }
    }
    if (!socket->queue)
        socket->queued_bytes = 0;
    return count;
}

ssize_t stream_receive(struct open_file *file, struct message *message, int flags) {
    struct socket *socket = file->node->socket;
    if (socket->state == ACCEPTING || socket->state == UNCONNECTED)
        return fail(ENOTCONN);
    size_t room = message_size(message);
    int saved_errno = errno;
    struct wait wait = socket_wait(file, flags, socket->receive_limit);
    while (!socket->is_shut_for_reading && (!socket->queue || (flags & MSG_WAITALL && socket->queued_bytes < room))) {
        if (wait_on_socket(&wait) == 0)
            continue;
        if (!socket->queue)
            return -1;
        errno = saved_errno;
        break;
    }
    message->name_size = message->flags = 0;
    if (!socket->queue)
        return socket->error && !socket->has_peer_finished ? report_error(socket) : 0;
    socket->lingering_writes = 0;
    let_more_arrive(socket, room);
    return take_bytes(socket, message, room, flags);
}
