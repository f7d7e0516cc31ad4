/* UDP. */
#include "socket.h"

enum { LARGEST_DATAGRAM = 65507 };

int datagram_connect(struct socket *socket, struct endpoint peer) {
    struct header header;
    if (route(socket, peer, &header) < 0)
        return -1;
    socket->state = CONNECTED;
    socket->local = header.source;
    socket->peer = header.destination;
    socket->peer_node = header.to;
    return 0;
}

ssize_t datagram_send(struct open_file *file, const struct message *message, int flags) {
    struct socket *socket = file->node->socket;
    struct endpoint destination = socket->peer;
    struct header header;
    if (flags & MSG_MORE)
        __everypath_unsupported("MSG_MORE on a UDP socket");
    if (!message->name && socket->state != CONNECTED)
        return fail(EDESTADDRREQ);
    if (message->name && read_endpoint(message->name, message->name_size, &destination) < 0)
        return -1;
    if (!destination.port)
        return fail(EINVAL);
    if (route(socket, destination, &header) < 0)
        return -1;
    size_t size = message_size(message);
    if (size > LARGEST_DATAGRAM)
        return fail(EMSGSIZE);
    header.kind = DATAGRAM;
    header.wants_refusal = socket->state == CONNECTED && !header.is_broadcast;
    if (header.wants_refusal && socket->has_sent && header.to >= 0 && header.to != own_node)
        linger_for_refusal(socket, PORT_UNREACHABLE);
    if (socket->error)
        return report_error(socket);
    if (socket->is_shut_for_writing)
        return fail(EPIPE);
    if (header.to != own_node)
        offer_reboot();
    if (header.to == EVERYPATH_OUTSIDE)
        socket->last_stranger = destination;
    socket->has_sent = 1;
    struct packet *packet = make_packet(header, size);
    copy_message(WRITING, message, 0, packet->bytes, size);
    if (header.is_broadcast) {
        transmit_to_neighbours(copy_packet(packet));
        packet->header.to = own_node;
    }
    transmit(packet);
    return size;
}

ssize_t datagram_receive(struct open_file *file, struct message *message, int flags) {
    struct socket *socket = file->node->socket;
    struct wait wait = socket_wait(file, flags, socket->receive_limit);
    while (!socket->queue && !socket->error && !socket->is_shut_for_reading)
        if (wait_on_socket(&wait) < 0)
            return -1;
    if (socket->error)
        return report_error(socket);
    struct packet *packet = socket->queue;
    if (!packet)
        return message->name_size = 0;
    size_t room = message_size(message), whole = packet->size, size = select_size(whole < room, whole, room);
    copy_message(READING, message, 0, packet->bytes, size);
    message->flags = select_int(whole > room, MSG_TRUNC, 0);
    if (message->name)
        write_endpoint(packet->header.source, message->name, &message->name_size);
    socket->lingering_writes = 0;
    if (!(flags & MSG_PEEK)) {
        socket->queue = packet->next;
        discard_packet(packet);
    }
    return flags & MSG_TRUNC ? whole : size;
}

static void refuse(const struct packet *packet) {
    const struct header *header = &packet->header;
    if (header->wants_refusal)
        transmit(make_packet((struct header){PORT_UNREACHABLE, packet->from, header->destination, header->source}, 0));
    else if (packet->from != own_node && !own_member->has_exited)
        everypath_event(own_node, own_node, "has no socket for it");
}

void take_datagram(struct packet *packet) {
    struct socket *socket = socket_for(own_member, &packet->header);
    if (packet->header.is_broadcast) {
        for (socket = own_member->sockets; socket; socket = socket->next)
            if (fit_of(socket, &packet->header))
                append_packet(&socket->queue, copy_packet(packet));
    } else if (packet->header.kind == PORT_UNREACHABLE) {
        if (socket)
            socket->error = ECONNREFUSED;
    } else if (socket) {
        append_packet(&socket->queue, packet);
        return;
    } else {
        refuse(packet);
    }
    discard_packet(packet);
}
