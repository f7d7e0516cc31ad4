#include "loopback.h"

static char text[100];
static int listener, client, server;
static volatile sig_atomic_t broken_pipes;

static void count_broken_pipe(int signal) {
    broken_pipes += signal == SIGPIPE;
}

static void connect_again(void) {
    struct sockaddr_in name = name_of(listener), peer;
    client = socket(AF_INET, SOCK_STREAM, 0);
    SHOW(connect(client, NAME(name)));
    SHOW(events_after(listener, POLLIN));
    server = accept(listener, (struct sockaddr *)&peer, &(socklen_t){sizeof peer});
    printf("%s %d\n", inet_ntoa(peer.sin_addr), peer.sin_port == name_of(client).sin_port);
    SHOW(connect(client, NAME(name)));
}

static void before_listening(void) {
    struct sockaddr_in name = name_of(listener);
    int early = socket(AF_INET, SOCK_STREAM, 0), hasty = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    SHOW(accept(listener, NULL, NULL));
    SHOW(recv(early, text, 1, 0));
    SHOW(send(early, "x", 1, MSG_NOSIGNAL));
    SHOW(shutdown(early, SHUT_RDWR));
    SHOW(bind(early, NAME(name)));
    SHOW(connect(early, NAME(name)));
    SHOW(connect(hasty, NAME(name)));
    SHOW(events_after(hasty, POLLOUT) & (POLLERR | POLLHUP));
    SHOW(option(hasty, SOL_SOCKET, SO_ERROR));
    SHOW(option(hasty, SOL_SOCKET, SO_ERROR));
    close(early), close(hasty);
}

static void exchange(void) {
    connect_again();
    SHOW(setsockopt(client, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)));
    SHOW(option(client, IPPROTO_TCP, TCP_NODELAY));
    SHOW(events_after(server, 0));
    SHOW(recv(server, text, 1, MSG_DONTWAIT));
    SHOW(send(client, "abc", 3, 0));
    SHOW(writev(client, ((struct iovec[]){{"de", 2}, {"fgh", 3}}), 2));
    SHOW(recv(server, text, 4, MSG_WAITALL));
    SHOW(unread(server));
    SHOW(recv(server, text + 4, 2, MSG_PEEK));
    SHOW(read(server, text + 6, 50));
    puts(text);

    FILE *writer = fdopen(dup(server), "w"), *reader = fdopen(dup(client), "r");
    fprintf(writer, "%d %s\n", 42, "is the answer");
    fclose(writer);
    printf("%s", fgets(text, sizeof text, reader));
    fclose(reader);

    SHOW(send(client, "ij", 2, 0));
    SHOW(shutdown(client, SHUT_WR));
    SHOW(write(client, "x", 1));
    SHOW(recv(server, text, 9, MSG_WAITALL));
    SHOW(recv(server, text, 9, 0));
    SHOW(events_after(server, POLLIN));
    SHOW(send(server, "k", 1, 0));
    SHOW(recv(client, text, 9, 0));
    close(server);
    SHOW(recv(client, text, 9, 0));
    SHOW(events_after(client, POLLIN));
    close(client);
}

static void write_to_the_closed(void) {
    connect_again();
    close(server);
    SHOW(recv(client, text, 1, 0));
    SHOW(send(client, "x", 1, 0));
    SHOW(events_after(client, POLLHUP) & POLLHUP);
    SHOW(send(client, "x", 1, 0));
    SHOW(send(client, "x", 1, MSG_NOSIGNAL));
    close(client);
}

static void close_with_unread_data(void) {
    connect_again();
    SHOW(send(client, "x", 1, 0));
    SHOW(events_after(server, POLLIN));
    close(server);
    SHOW(recv(client, text, 1, 0));
    SHOW(recv(client, text, 1, 0));
    SHOW(send(client, "x", 1, MSG_NOSIGNAL));
    close(client);
}

static void without_blocking(void) {
    struct sockaddr_in name = name_of(listener);
    fcntl(listener, F_SETFL, O_NONBLOCK);
    SHOW(accept(listener, NULL, NULL));
    client = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    SHOW(connect(client, NAME(name)));
    SHOW(events_after(client, POLLOUT));
    SHOW(option(client, SOL_SOCKET, SO_ERROR));
    SHOW(events_after(listener, POLLIN));
    server = accept4(listener, NULL, NULL, SOCK_NONBLOCK);
    SHOW(read(server, text, 1));
    SHOW(setsockopt(server, SOL_SOCKET, SO_LINGER, &(struct linger){1, 0}, sizeof(struct linger)));
    close(server);
    SHOW(events_after(client, POLLIN) & POLLERR);
    SHOW(read(client, text, 1));
}

int main(void) {
    signal(SIGPIPE, count_broken_pipe);
    listener = bound_socket(SOCK_STREAM);
    before_listening();
    SHOW(listen(listener, 4));
    SHOW(option(listener, SOL_SOCKET, SO_ACCEPTCONN));
    SHOW(recv(listener, text, 1, 0));
    exchange();
    write_to_the_closed();
    close_with_unread_data();
    without_blocking();
    SHOW(broken_pipes);
    return 0;
}
