/* The calls that send and receive. Each becomes a message. */
#include "socket.h"

enum {
    KNOWN_FLAGS = MSG_PEEK | MSG_DONTROUTE | MSG_TRUNC | MSG_DONTWAIT | MSG_EOR | MSG_WAITALL | MSG_CONFIRM |
                  MSG_NOSIGNAL | MSG_MORE | MSG_CMSG_CLOEXEC,
};

size_t message_size(const struct message *message) {
    size_t size = 0;
    for (size_t index = 0; index < message->piece_count; index++)
        size += message->pieces[index].size;
    return size;
}

void copy_message(enum direction direction, const struct message *message, size_t offset, unsigned char *bytes,
                  size_t size) {
    for (size_t index = 0; index < message->piece_count && may_hold(size != 0); index++) {
        struct iovec piece = message->pieces[index];
        size_t part = size;
        if (index + 1 < message->piece_count) {
            if (offset >= piece.size) {
                offset -= piece.size;
                continue;
            }
            part = select_size(size < piece.size - offset, size, piece.size - offset);
        }
        if (direction == READING)
            memcpy((char *)piece.bytes + offset, bytes, part);
        else
            memcpy(bytes, (char *)piece.bytes + offset, part);
        bytes += part, size -= part, offset = 0;
    }
}

void linger_for_refusal(struct socket *socket, enum packet_kind kind) {
    if (socket->error)
        return;
    if (socket->lingering_writes == MOST_LINGERING) {
        ASSUME_ONCE("of sends in a row, only the first 9 can learn that the peer has refused an earlier one");
        return;
    }
    socket->lingering_writes++;
    do
        socket->awaited_kinds = 1 << kind;
    while (linger() && !socket->error);
}

static ssize_t transfer(struct open_file *file, enum direction direction, struct message *message, int flags) {
    if (!file)
        return -1;
    if (flags & ~KNOWN_FLAGS)
        __everypath_unsupported("a flag for sending or receiving, such as MSG_OOB");
    if (message->piece_count > MOST_PIECES)
        return fail(EMSGSIZE);
    int is_stream = file->node->socket->type == SOCK_STREAM;
    if (direction == WRITING && is_stream)
        return stream_send(file, message, flags);
    send_gathered();
    if (direction == WRITING)
        return datagram_send(file, message, flags);
    return is_stream ? stream_receive(file, message, flags) : datagram_receive(file, message, flags);
}

ssize_t socket_transfer(struct open_file *file, enum direction direction, const struct iovec *pieces, int count) {
    return transfer(file, direction, &(struct message){.pieces = pieces, .piece_count = count}, 0);
}

static ssize_t send_bytes(int descriptor, const void *bytes, size_t size, int flags, const void *name,
                          unsigned name_size) {
    struct message message = {(void *)name, name_size, &(struct iovec){(void *)bytes, size}, 1};
    return transfer(socket_file(descriptor), WRITING, &message, flags);
}

ssize_t send(int descriptor, const void *bytes, size_t size, int flags) {
    return send_bytes(descriptor, bytes, size, flags, NULL, 0);
}

ssize_t sendto(int descriptor, const void *bytes, size_t size, int flags, const void *name, unsigned name_size) {
    return send_bytes(descriptor, bytes, size, flags, name, name_size);
}

ssize_t sendmsg(int descriptor, const struct message *message, int flags) {
    if (message->control_size)
        __everypath_unsupported("control messages in `sendmsg`");
    return transfer(socket_file(descriptor), WRITING, (struct message *)message, flags);
}

static ssize_t receive_bytes(int descriptor, void *bytes, size_t size, int flags, void *name, unsigned *name_size) {
    struct message message = {name, name ? *name_size : 0, &(struct iovec){bytes, size}, 1};
    ssize_t count = transfer(socket_file(descriptor), READING, &message, flags);
    if (name && (is_symbolic_size(count) || count >= 0))
        *name_size = message.name_size;
    return count;
}

ssize_t recv(int descriptor, void *bytes, size_t size, int flags) {
    return receive_bytes(descriptor, bytes, size, flags, NULL, NULL);
}

ssize_t __recv_chk(int descriptor, void *bytes, size_t size, size_t room, int flags) {
    require_room(size, room);
    return receive_bytes(descriptor, bytes, size, flags, NULL, NULL);
}

ssize_t recvfrom(int descriptor, void *bytes, size_t size, int flags, void *name, unsigned *name_size) {
    return receive_bytes(descriptor, bytes, size, flags, name, name_size);
}

ssize_t __recvfrom_chk(int descriptor, void *bytes, size_t size, size_t room, int flags, void *name,
                       unsigned *name_size) {
    require_room(size, room);
    return receive_bytes(descriptor, bytes, size, flags, name, name_size);
}

ssize_t recvmsg(int descriptor, struct message *message, int flags) {
    ssize_t count = transfer(socket_file(descriptor), READING, message, flags);
    if (is_symbolic_size(count) || count >= 0)
        message->control_size = 0;
    return count;
}
