/* Level-triggered `epoll`, as a list for `poll`. */
#include "poll.h"

enum { EPOLL_CTL_ADD = 1, EPOLL_CTL_DEL, EPOLL_CTL_MOD };
enum { EPOLLONESHOT = 1 << 30, EPOLLET = (int)0x80000000, POLL_EVENTS = 0x7fff };

struct epoll_event {
    uint32_t events;
    uint64_t data;
}
#ifdef __x86_64__
__attribute__((packed))
#endif
;

/* These are the bytes of the node. */
struct interest {
    int descriptor, is_spent;
    /* The open file may be gone, so only its address is kept. */
    uintptr_t file;
    struct node *node;
    struct epoll_event event;
};

static ssize_t refuse_reading(struct open_file *file, void *bytes, size_t size) {
    return fail(EINVAL);
}

static ssize_t refuse_writing(struct open_file *file, const void *bytes, size_t size) {
    return fail(EINVAL);
}

static int refuse_nesting(struct open_file *file) {
    __everypath_unsupported("waiting for an `epoll` descriptor with `poll`, `select` or another `epoll`");
}

static const struct file_operations operations = {refuse_reading, refuse_writing, .events = refuse_nesting};

static int create(int flags) {
    struct node *node = node_create(S_IFCHR, 0600);
    node->operations = &operations;
    return node_open(node, O_RDWR | flags);
}

int epoll_create(int size) {
    return size > 0 ? create(0) : fail(EINVAL);
}

int epoll_create1(int flags) {
    return flags & ~O_CLOEXEC ? fail(EINVAL) : create(flags);
}

#define FIRST(list) ((struct interest *)(list)->bytes)
#define COUNT(list) ((size_t)(list)->size / sizeof(struct interest))

static void remove_interest(struct node *list, size_t index) {
    list->size -= sizeof(struct interest);
    memmove(FIRST(list) + index, FIRST(list) + index + 1, list->size - index * sizeof(struct interest));
}

/* Closing a file takes it off the list. */
static struct node *list_of(int descriptor) {
    struct node *list = descriptor_node(descriptor);
    if (list && list->operations != &operations) {
        errno = EINVAL;
        return NULL;
    }
    int saved_errno = errno;
    for (size_t index = list ? COUNT(list) : 0; index--;) {
        struct interest *interest = FIRST(list) + index;
        if ((uintptr_t)descriptor_file(interest->descriptor) == interest->file)
            continue;
        if (interest->node->open_count > (interest->node->type == S_IFIFO))
            __everypath_unsupported("closing a descriptor that `epoll` watches, while a copy stays open");
        remove_interest(list, index);
    }
    errno = saved_errno;
    return list;
}

int epoll_ctl(int list_descriptor, int change, int descriptor, const struct epoll_event *event) {
    struct node *list = list_of(list_descriptor), *node = list ? descriptor_node(descriptor) : NULL;
    if (!node)
        return -1;
    if (node == list || !IS_BETWEEN(change, EPOLL_CTL_ADD, EPOLL_CTL_MOD))
        return fail(EINVAL);
    if (!node->operations->events && !node->channel)
        return fail(EPERM);
    size_t index = 0;
    while (index < COUNT(list) && FIRST(list)[index].descriptor != descriptor)
        index++;
    if ((index == COUNT(list)) != (change == EPOLL_CTL_ADD))
        return fail(change == EPOLL_CTL_ADD ? EEXIST : ENOENT);
    if (change == EPOLL_CTL_DEL) {
        remove_interest(list, index);
        return 0;
    }
    if (event->events & EPOLLET)
        __everypath_unsupported("edge-triggered `epoll`");
    if (change == EPOLL_CTL_ADD)
        node_reserve(list, list->size += sizeof(struct interest));
    FIRST(list)[index] = (struct interest){descriptor, 0, (uintptr_t)descriptor_file(descriptor), node, *event};
    return 0;
}

int epoll_wait(int descriptor, struct epoll_event *events, int room, int milliseconds) {
    struct node *list = list_of(descriptor);
    if (!list)
        return -1;
    if (room <= 0)
        return fail(EINVAL);
    size_t count = COUNT(list);
    struct pollfd entries[count + 1];
    struct interest interests[count + 1];
    for (size_t index = 0; index < count; index++) {
        struct interest *interest = memcpy(interests + index, FIRST(list) + index, sizeof *interest);
        entries[index] = (struct pollfd){interest->is_spent ? -1 : interest->descriptor, interest->event.events & POLL_EVENTS};
    }
    if (poll_entries(entries, count, milliseconds) < 0)
        return -1;
    if (COUNT(list) != count)
        __everypath_unsupported("a list of `epoll` that changes during a wait");
    /* Those that are reported go to the end, so that each gets its turn. */
    int reported = 0;
    for (size_t index = 0; index < count && reported < room; index++) {
        if (!entries[index].returned)
            continue;
        interests[index].is_spent = (interests[index].event.events & EPOLLONESHOT) != 0;
        remove_interest(list, index - reported);
        list->size += sizeof(struct interest);
        FIRST(list)[count - 1] = interests[index];
        events[reported++] = (struct epoll_event){entries[index].returned, interests[index].event.data};
    }
    if (reported > 1)
        __everypath_assumes("`epoll_wait` reports descriptors in one fixed order");
    return reported;
}
