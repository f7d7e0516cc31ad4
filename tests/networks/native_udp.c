#include "loopback.h"

static char text[70000];

static void misuse(void) {
    int descriptor = bound_socket(SOCK_DGRAM), other = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    struct sockaddr_in name = name_of(descriptor);
    struct stat status;
    SHOW(socket(AF_INET, SOCK_DGRAM, IPPROTO_TCP));
    SHOW(bind(99, NAME(name)));
    SHOW(bind(1, NAME(name)));
    SHOW(bind(descriptor, NAME(name)));
    SHOW(bind(other, NAME(name)));
    SHOW(bind(other, (struct sockaddr *)&name, 3));
    SHOW(send(other, "x", 1, 0));
    SHOW(sendto(other, text, 65508, 0, NAME(name)));
    SHOW(recv(other, text, 1, 0));
    SHOW(listen(other, 1));
    SHOW(accept(other, NULL, NULL));
    SHOW(getpeername(other, (struct sockaddr *)&name, &(socklen_t){sizeof name}));
    SHOW(lseek(other, 0, SEEK_SET));
    SHOW(fcntl(other, F_GETFL) & (O_ACCMODE | O_NONBLOCK));
    SHOW(fcntl(other, F_GETFD));
    SHOW(fstat(other, &status) == 0 && S_ISSOCK(status.st_mode));
    SHOW(option(other, SOL_SOCKET, SO_TYPE));
    SHOW(option(other, SOL_SOCKET, SO_BROADCAST));
    SHOW(setsockopt(other, SOL_SOCKET, SO_BROADCAST, &(int){5}, sizeof(int)));
    SHOW(option(other, SOL_SOCKET, SO_BROADCAST));
    SHOW(setsockopt(other, SOL_SOCKET, SO_REUSEADDR, &(int){1}, 1));
    SHOW(setsockopt(other, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){0, 1000000}, sizeof(struct timeval)));
    close(descriptor), close(other);
}

static void exchange(void) {
    int receiver = bound_socket(SOCK_DGRAM), sender = socket(AF_INET, SOCK_DGRAM, 0);
    struct sockaddr_in name = name_of(receiver), source;
    socklen_t size = sizeof source;
    SHOW(events_after(receiver, 0));
    SHOW(sendto(sender, "first", 5, 0, NAME(name)));
    SHOW(sendto(sender, "", 0, 0, NAME(name)));
    SHOW(sendto(sender, "third", 5, 0, NAME(name)));
    SHOW(events_after(receiver, POLLIN));
    SHOW(unread(receiver));
    SHOW(recv(receiver, text, 2, MSG_PEEK | MSG_TRUNC));
    SHOW(recvfrom(receiver, text, 3, 0, (struct sockaddr *)&source, &size));
    printf("%s %s %u %d\n", text, inet_ntoa(source.sin_addr), size, source.sin_port == name_of(sender).sin_port);
    puts(inet_ntoa(name_of(sender).sin_addr));
    SHOW(read(receiver, text, 9));
    struct iovec pieces[] = {{text + 8, 1}, {text, 0}, {text + 1, 2}};
    struct msghdr message = {.msg_iov = pieces, .msg_iovlen = 3};
    SHOW(recvmsg(receiver, &message, 0));
    printf("%s %s %d\n", text, text + 8, message.msg_flags);

    SHOW(connect(sender, NAME(name)));
    puts(inet_ntoa(name_of(sender).sin_addr));
    SHOW(writev(sender, pieces, 3));
    SHOW(sendmsg(sender, &message, 0));
    SHOW(send(sender, text, 65507, 0));
    SHOW(recv(receiver, text + 20, 9, 0));
    SHOW(readv(receiver, pieces, 1));
    SHOW(recv(receiver, text + 30, 66000, 0));
    puts(text + 20);

    SHOW(recv(receiver, text, 1, MSG_DONTWAIT));
    SHOW(setsockopt(receiver, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){0, 20000}, sizeof(struct timeval)));
    SHOW(recv(receiver, text, 1, 0));

    /* The port stays ours, but takes nothing more from the sender. */
    SHOW(connect(receiver, NAME(name)));
    SHOW(send(sender, "x", 1, 0));
    SHOW(events_after(sender, POLLIN));
    SHOW(recv(sender, text, 1, 0));
    SHOW(option(sender, SOL_SOCKET, SO_ERROR));
    SHOW(shutdown(sender, SHUT_WR));
    SHOW(send(sender, "x", 1, MSG_NOSIGNAL));
}

static void wait_for_several(void) {
    int first = bound_socket(SOCK_DGRAM), second = bound_socket(SOCK_DGRAM), list = epoll_create1(0);
    struct sockaddr_in name = name_of(second);
    struct epoll_event events[2];
    SHOW(epoll_ctl(list, EPOLL_CTL_ADD, first, &(struct epoll_event){EPOLLIN, {.u32 = 1}}));
    SHOW(epoll_ctl(list, EPOLL_CTL_ADD, first, &(struct epoll_event){EPOLLIN}));
    SHOW(epoll_ctl(list, EPOLL_CTL_DEL, second, NULL));
    SHOW(epoll_ctl(list, EPOLL_CTL_ADD, second, &(struct epoll_event){EPOLLIN | EPOLLONESHOT, {.u32 = 2}}));
    SHOW(epoll_wait(list, events, 2, 10));
    SHOW(sendto(first, "x", 1, 0, NAME(name)));
    SHOW(epoll_wait(list, events, 2, -1));
    printf("%u %u\n", events->events, events->data.u32);
    SHOW(epoll_wait(list, events, 2, 0));
    SHOW(epoll_ctl(list, EPOLL_CTL_MOD, second, &(struct epoll_event){EPOLLIN}));
    SHOW(epoll_wait(list, events, 2, 0));
    fd_set set;
    FD_ZERO(&set);
    FD_SET(first, &set);
    FD_SET(second, &set);
    SHOW(select(list, &set, NULL, NULL, NULL));
    printf("%d %d\n", !!FD_ISSET(first, &set), !!FD_ISSET(second, &set));
    close(second);
    SHOW(epoll_wait(list, events, 2, 0));
}

int main(void) {
    misuse();
    exchange();
    wait_for_several();
    return 0;
}
