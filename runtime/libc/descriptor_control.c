/* Copying, closing and configuring descriptors. None of them is a terminal. */
#include <stdarg.h>

#include "file_system.h"

enum { F_DUPFD, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_DUPFD_CLOEXEC = 1030 };

enum {
    FIRST_TERMINAL_REQUEST = 0x5401,
    LAST_TERMINAL_REQUEST = 0x5414,
    FIONREAD = 0x541b,
    FIONBIO = 0x5421,
    FICLONE = 0x40049409,
};

int close(int descriptor) {
    note_closing(descriptor);
    return descriptor_close(descriptor);
}

void closefrom(int lowest) {
    descriptors_close_from(lowest < 0 ? 0 : lowest);
}

int dup(int descriptor) {
    struct open_file *file = descriptor_file(descriptor);
    return file ? descriptor_add(file, 0, 0) : -1;
}

int dup2(int descriptor, int copy) {
    note_closing(copy);
    return descriptor_duplicate_to(descriptor, copy, 0);
}

int dup3(int descriptor, int copy, int flags) {
    if (descriptor == copy || flags & ~O_CLOEXEC)
        return fail(EINVAL);
    note_closing(copy);
    return descriptor_duplicate_to(descriptor, copy, flags);
}

static int control(int descriptor, int command, va_list arguments) {
    enum { CHANGEABLE = O_APPEND | O_NONBLOCK };
    struct open_file *file = descriptor_file(descriptor);
    if (!file)
        return -1;
    if (command == F_GETFD)
        return *descriptor_flags(descriptor);
    if (command == F_GETFL)
        return file->flags;
    if (command != F_DUPFD && command != F_DUPFD_CLOEXEC && command != F_SETFD && command != F_SETFL)
        __everypath_unsupported("a command of fcntl, such as a lock");
    int argument = va_arg(arguments, int);
    if (command == F_SETFD) {
        *descriptor_flags(descriptor) = argument & 1;
        return 0;
    }
    if (command == F_SETFL) {
        if (argument & O_DIRECT)
            __everypath_unsupported("O_DIRECT");
        file->flags = (file->flags & ~CHANGEABLE) | (argument & CHANGEABLE);
        return 0;
    }
    if ((unsigned)argument >= DESCRIPTOR_LIMIT)
        return fail(EINVAL);
    return descriptor_add(file, argument, command == F_DUPFD ? 0 : O_CLOEXEC);
}

#define FCNTL(name)                                           \
    int name(int descriptor, int command, ...) {              \
        va_list arguments;                                    \
        va_start(arguments, command);                         \
        int result = control(descriptor, command, arguments); \
        va_end(arguments);                                    \
        return result;                                        \
    }

FCNTL(fcntl)
FCNTL(fcntl64)

static int refuse_as_terminal(int descriptor) {
    return usable_file(descriptor, -1) ? fail(ENOTTY) : -1;
}

int ioctl(int descriptor, unsigned long request, ...) {
    struct open_file *file = usable_file(descriptor, -1);
    if (!file)
        return -1;
    if (IS_BETWEEN(request, FIRST_TERMINAL_REQUEST, LAST_TERMINAL_REQUEST))
        return fail(ENOTTY);
    if (request == FICLONE)
        return fail(EOPNOTSUPP);
    if (request != FIONREAD && request != FIONBIO)
        __everypath_unsupported("a request of ioctl");
    va_list arguments;
    va_start(arguments, request);
    int *number = va_arg(arguments, int *);
    va_end(arguments);
    if (request == FIONBIO) {
        file->flags = (file->flags & ~O_NONBLOCK) | (*number ? O_NONBLOCK : 0);
        return 0;
    }
    struct node *node = file_node(file);
    if (node->operations->count_unread) {
        int count = node->operations->count_unread(file);
        if (count < 0)
            return -1;
        *number = count;
        return 0;
    }
    if (node->type != S_IFREG && node->type != S_IFIFO)
        return fail(ENOTTY);
    *number = node->size - file->position;
    return 0;
}

int isatty(int descriptor) {
    refuse_as_terminal(descriptor);
    return 0;
}

char *ttyname(int descriptor) {
    refuse_as_terminal(descriptor);
    return NULL;
}

int ttyname_r(int descriptor, char *name, size_t size) {
    (void)name, (void)size;
    refuse_as_terminal(descriptor);
    return errno;
}

int tcgetattr(int descriptor, void *settings) {
    (void)settings;
    return refuse_as_terminal(descriptor);
}

int tcsetattr(int descriptor, int when, const void *settings) {
    (void)settings;
    return IS_BETWEEN(when, 0, 2) ? refuse_as_terminal(descriptor) : fail(EINVAL);
}

int tcgetpgrp(int descriptor) {
    return refuse_as_terminal(descriptor);
}

int tcsetpgrp(int descriptor, int group) {
    (void)group;
    return refuse_as_terminal(descriptor);
}

int tcflush(int descriptor, int queue) {
    (void)queue;
    return refuse_as_terminal(descriptor);
}

int tcdrain(int descriptor) {
    return refuse_as_terminal(descriptor);
}
