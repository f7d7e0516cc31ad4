/* IPv4 sockets on the model of the network. */
#ifndef RUNTIME_SOCKET_H
#define RUNTIME_SOCKET_H

#include "file_system.h"
#include "format.h"
#include "internet.h"
#include "network_model.h"

enum {
    MSG_PEEK = 2,
    MSG_DONTROUTE = 4,
    MSG_TRUNC = 0x20,
    MSG_DONTWAIT = 0x40,
    MSG_EOR = 0x80,
    MSG_WAITALL = 0x100,
    MSG_CONFIRM = 0x800,
    MSG_NOSIGNAL = 0x4000,
    MSG_MORE = 0x8000,
    MSG_CMSG_CLOEXEC = 0x40000000,
};

enum { POLLRDHUP = 0x2000 };

/* Each time that a node lingers may double the paths, so a long run of sends or reads does so only at first. */
enum { MOST_LINGERING = 8 };

enum option {
    REUSES_ADDRESS,
    REUSES_PORT,
    BROADCASTS,
    KEEPS_ALIVE,
    NO_DELAY,
    SEND_BUFFER,
    RECEIVE_BUFFER,
    TYPE_OF_SERVICE,
    TIME_TO_LIVE,
    KEEP_IDLE,
    KEEP_INTERVAL,
    KEEP_COUNT,
    OPTION_COUNT,
};

/* In shared memory. It is never freed, since a signal handler may close one on which a call waits. */
struct socket {
    struct socket *next;
    int type;
    enum { UNCONNECTED, ACCEPTING, CONNECTING, CONNECTED, BROKEN } state;
    /* The port is 0 until it is bound, and the address is 0 for any. */
    struct endpoint local, peer;
    int is_address_chosen, peer_node, error, is_closed;
    struct packet *queue;
    /* A bit for each kind of packet for which the node lingers. */
    unsigned awaited_kinds;

    /* UDP: where outside the network it last sent to. */
    struct endpoint last_stranger;

    unsigned connection;
    /* Set until it has been accepted. */
    struct socket *listener;
    size_t queued_bytes;
    int is_connect_unreported, has_peer_finished, is_shut_for_reading, is_shut_for_writing, has_sent;
    /* Each counts from the last transfer in the other direction. */
    unsigned lingering_reads, lingering_writes;

    int options[OPTION_COUNT];
    unsigned options_given;
    /* In nanoseconds, and 0 for none. */
    uint64_t receive_limit, send_limit;
    struct {
        int is_on, seconds;
    } lingering_close;
};

/* `struct msghdr`. */
struct message {
    void *name;
    unsigned name_size;
    const struct iovec *pieces;
    size_t piece_count;
    void *control;
    size_t control_size;
    int flags;
};

/* socket.c */
struct socket *add_socket(int type) PRIVATE(add_socket);
void remove_socket(struct socket *socket) PRIVATE(remove_socket);
void close_socket(struct socket *socket) PRIVATE(close_socket);
int open_socket(struct socket *socket, int flags) PRIVATE(open_socket);
/* Null, with errno set, unless the descriptor is a socket. */
struct open_file *socket_file(int descriptor) PRIVATE(socket_file);
/* Fails with the socket's error, and clears it. */
int report_error(struct socket *socket) PRIVATE(report_error);
/* A wait within the socket's time limit, or a poll if it must not block. */
struct wait socket_wait(struct open_file *file, int flags, uint64_t limit) PRIVATE(socket_wait);
/* As `wait_for_change`, but it fails with EAGAIN at the deadline. */
int wait_on_socket(struct wait *wait) PRIVATE(wait_on_socket);

/* socket_address.c */
enum { EVERY_NEIGHBOUR = EVERYPATH_NEIGHBOURS };
/* Finds the node, the outside or every neighbour, and the addresses that a packet would bear. It binds the socket. */
int route(struct socket *socket, struct endpoint destination, struct header *header) PRIVATE(route);
int read_endpoint(const void *name, unsigned size, struct endpoint *endpoint) PRIVATE(read_endpoint);
void write_endpoint(struct endpoint endpoint, void *name, unsigned *size) PRIVATE(write_endpoint);
int bind_any_port(struct socket *socket) PRIVATE(bind_any_port);
int is_port_taken(const struct socket *socket, struct endpoint wanted) PRIVATE(is_port_taken);
/* How closely a socket fits a datagram or a new connection, and 0 if not at all. */
int fit_of(const struct socket *socket, const struct header *header) PRIVATE(fit_of);
struct socket *socket_for(const struct member *member, const struct header *header) PRIVATE(socket_for);

/* socket_transfer.c */
/* Lets the answer to an earlier send arrive before the next, or not. */
void linger_for_refusal(struct socket *socket, enum packet_kind kind) PRIVATE(linger_for_refusal);
size_t message_size(const struct message *message) PRIVATE(message_size);
void copy_message(enum direction direction, const struct message *message, size_t offset, unsigned char *bytes,
                  size_t size) PRIVATE(copy_message);
ssize_t socket_transfer(struct open_file *file, enum direction direction, const struct iovec *pieces, int count)
    PRIVATE(socket_transfer);

/* socket_datagram.c */
int datagram_connect(struct socket *socket, struct endpoint peer) PRIVATE(datagram_connect);
ssize_t datagram_send(struct open_file *file, const struct message *message, int flags) PRIVATE(datagram_send);
ssize_t datagram_receive(struct open_file *file, struct message *message, int flags) PRIVATE(datagram_receive);
void take_datagram(struct packet *packet) PRIVATE(take_datagram);

/* socket_connection.c */
unsigned new_connection(void) PRIVATE(new_connection);
int stream_connect(struct open_file *file, struct endpoint peer) PRIVATE(stream_connect);
struct header segment_header(const struct socket *socket, enum packet_kind kind) PRIVATE(segment_header);
void finish_writing(struct socket *socket) PRIVATE(finish_writing);
void stop_accepting(struct socket *listener) PRIVATE(stop_accepting);
void close_stream(struct socket *socket) PRIVATE(close_stream);
int stream_events(const struct socket *socket) PRIVATE(stream_events);
void take_segment(struct packet *packet) PRIVATE(take_segment);

/* socket_stream.c */
ssize_t stream_send(struct open_file *file, const struct message *message, int flags) PRIVATE(stream_send);
ssize_t stream_receive(struct open_file *file, struct message *message, int flags) PRIVATE(stream_receive);
/* Lets data arrive first, or not. Closing with unread data resets the connection. */
void linger_before_closing(struct socket *socket) PRIVATE(linger_before_closing);
/* Sends what stdio has written to a socket. It comes before anything else that the network could see. */
void send_gathered(void) PRIVATE(send_gathered);

#endif
