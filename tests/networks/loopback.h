/* For programs that talk only to sockets of their own, and print what each call gives. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#define SHOW(call) show(__LINE__, #call, (errno = 0, (long)(call)))
#define NAME(address) (struct sockaddr *)&(address), sizeof(address)

static void show(int line, const char *call, long result) {
    printf("%d: %s = %ld %s\n", line, call, result, result < 0 ? strerror(errno) : "");
}

static struct sockaddr_in name_of(int descriptor) {
    struct sockaddr_in name;
    getsockname(descriptor, (struct sockaddr *)&name, &(socklen_t){sizeof name});
    return name;
}

static int bound_socket(int type) {
    int descriptor = socket(AF_INET, type, 0);
    struct sockaddr_in name = {AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
    SHOW(bind(descriptor, NAME(name)));
    return descriptor;
}

/* A kernel may take a moment over what is awaited. */
static int events_after(int descriptor, short awaited) {
    struct pollfd entry = {descriptor, awaited};
    poll(&entry, 1, awaited ? 10000 : 0);
    entry.events = POLLIN | POLLOUT;
    poll(&entry, 1, 0);
    return entry.revents;
}

static int option(int descriptor, int level, int name) {
    int value = -7;
    return getsockopt(descriptor, level, name, &value, &(socklen_t){sizeof value}) < 0 ? -1 : value;
}

static int unread(int descriptor) {
    int count = -7;
    return ioctl(descriptor, FIONREAD, &count) < 0 ? -1 : count;
}
