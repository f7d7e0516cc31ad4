/* The current folder, and absolute paths. */
#include "file_system.h"

/* Puts a slash and the entry's name before `start`. Null, with errno set, when they do not fit. */
static char *prepend(char *room, char *start, struct entry *entry) {
    size_t length = each_value_up_to(string_length((char *)entry->name, entry->longest), entry->longest);
    if ((size_t)(start - room) <= length) {
        errno = ENAMETOOLONG;
        return NULL;
    }
    start = memcpy(start - length, entry->name, length);
    *--start = '/';
    return start;
}

/* Writes the path of a folder, or of an `entry` in it, at the end of `room`. Returns its start. */
static char *absolute_path(char room[PATH_MAX], struct node *folder, struct entry *entry) {
    char *start = room + PATH_MAX - 1;
    *start = 0;
    if (!folder->links) {
        errno = ENOENT;
        return NULL;
    }
    if (entry)
        start = prepend(room, start, entry);
    for (; start && folder != folder->parent; folder = folder->parent) {
        if (folder == file_system()->first_folder)
            __everypath_assumes("the program starts in the folder /tmp/everypath");
        for (entry = folder->parent->entries; entry->node != folder;)
            entry = entry->next;
        start = prepend(room, start, entry);
    }
    if (start == room + PATH_MAX - 1)
        *--start = '/';
    return start;
}

static char *copy_current_path(char *buffer, size_t size) {
    char room[PATH_MAX];
    if (buffer && !size) {
        errno = EINVAL;
        return NULL;
    }
    char *path = absolute_path(room, current_folder(), NULL);
    if (!path)
        return NULL;
    size_t needed = room + PATH_MAX - path;
    if ((size && size < needed) || FAILS_NOW(FAIL_GETCWD)) {
        errno = ERANGE;
        return NULL;
    }
    if (!buffer)
        buffer = malloc(size ? size : needed);
    return buffer ? memcpy(buffer, path, needed) : NULL;
}

char *getcwd(char *buffer, size_t size) {
    return copy_current_path(buffer, size);
}

char *__getcwd_chk(char *buffer, size_t size, size_t room) {
    require_room(size, room);
    return copy_current_path(buffer, size);
}

char *get_current_dir_name(void) {
    return copy_current_path(NULL, 0);
}

static char *resolve(const char *path, char *buffer) {
    char room[PATH_MAX];
    struct place place;
    if (!path) {
        errno = EINVAL;
        return NULL;
    }
    if (find_place(AT_FDCWD, path, FOLLOW, &place) < 0)
        return NULL;
    if (place.entry && place.entry->node != place.node)
        __everypath_unsupported("the real path of a standard stream");
    char *start = place.node->type == S_IFDIR ? absolute_path(room, place.node, NULL)
                                              : absolute_path(room, place.folder, place.entry);
    if (start && !buffer)
        buffer = malloc(room + PATH_MAX - start);
    return start && buffer ? memcpy(buffer, start, room + PATH_MAX - start) : NULL;
}

char *realpath(const char *path, char *buffer) {
    return resolve(path, buffer);
}

char *__realpath_chk(const char *path, char *buffer, size_t room) {
    require_room(PATH_MAX, room);
    return resolve(path, buffer);
}

char *canonicalize_file_name(const char *path) {
    return resolve(path, NULL);
}

static int enter(struct node *folder) {
    if (!folder)
        return -1;
    if (folder->type != S_IFDIR)
        return fail(ENOTDIR);
    if (node_permits(folder, X_OK) < 0)
        return -1;
    changed_folder = folder;
    return 0;
}

int chdir(const char *path) {
    return enter(find_node(AT_FDCWD, path, 0));
}

int fchdir(int descriptor) {
    return enter(descriptor_any_node(descriptor));
}

int chroot(const char *path) {
    struct node *folder = find_node(AT_FDCWD, path, 0);
    return folder ? fail(folder->type == S_IFDIR ? EPERM : ENOTDIR) : -1;
}
