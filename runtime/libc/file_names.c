/* Making, moving and removing names. */
#include "file_system.h"

enum { RENAME_NOREPLACE = 1, RENAME_EXCHANGE = 2 };

int make_folder(int folder, const char *path, unsigned mode) {
    struct place place;
    if (find_free_place(folder, path, S_IFDIR, &place) < 0)
        return -1;
    unsigned permissions = (mode & 01777 & ~creation_mask) | (place.folder->permissions & 02000);
    folder_add(place.folder, place.name, place.longest, node_create(S_IFDIR, permissions));
    return 0;
}

static int make_symbolic_link(const char *target, int folder, const char *path) {
    struct place place;
    size_t length = each_value_up_to(string_length(target, PATH_MAX), PATH_MAX);
    if (length == 0 || length == PATH_MAX)
        return fail(length ? ENAMETOOLONG : ENOENT);
    if (find_free_place(folder, path, S_IFLNK, &place) < 0)
        return -1;
    folder_add(place.folder, place.name, place.longest, node_with_contents(S_IFLNK, 0777, target, length));
    return 0;
}

static int make_hard_link(int from_folder, const char *from, int to_folder, const char *to, int flags) {
    struct place place;
    if (flags & ~(AT_SYMLINK_FOLLOW | AT_EMPTY_PATH))
        return fail(EINVAL);
    struct node *node = find_node(from_folder, from, flags & AT_SYMLINK_FOLLOW ? 0 : AT_SYMLINK_NOFOLLOW);
    if (!node || find_free_place(to_folder, to, S_IFREG, &place) < 0)
        return -1;
    if (node->is_read_only)
        return fail(EXDEV);
    if (node->type == S_IFDIR)
        return fail(EPERM);
    folder_add(place.folder, place.name, place.longest, node);
    return 0;
}

static int require_empty(struct node *folder) {
    if (folder->entries)
        return fail(ENOTEMPTY);
    if (folder->coverage != WHOLE)
        __everypath_unsupported("removing a folder of the host");
    return 0;
}

static int remove_name(int folder, const char *path, int flags) {
    struct place place;
    if (flags & ~AT_REMOVEDIR)
        return fail(EINVAL);
    if (find_place(folder, path, KEEP_LAST, &place) < 0)
        return -1;
    int is_folder = place.node->type == S_IFDIR;
    if (!place.entry && !flags)
        return fail(EISDIR);
    if (!place.entry)
        return fail(select_int(place.ends_in_dot, EINVAL, place.node == root_folder() ? EBUSY : ENOTEMPTY));
    if (!flags && place.ends_in_slash)
        return fail(is_folder ? EISDIR : ENOTDIR);
    if (folder_permits_change(place.folder) < 0)
        return -1;
    if (is_folder != (flags != 0))
        return fail(is_folder ? EISDIR : ENOTDIR);
    if (is_folder && require_empty(place.node) < 0)
        return -1;
    folder_remove(place.folder, place.entry);
    return 0;
}

static int holds(struct node *ancestor, struct node *folder) {
    while (folder != ancestor && folder != folder->parent)
        folder = folder->parent;
    return folder == ancestor;
}

/* Gives the name at `place` to `node`. What had it must be linked elsewhere first, if it is to stay. */
static void put_at(struct place *place, struct node *node) {
    if (place->entry) {
        folder_add(place->folder, place->entry->name, place->entry->longest, node);
    } else {
        folder_add(place->folder, place->name, place->longest, node);
        node_mark_modified(place->folder);
    }
}

static int check_move(struct place *from, struct place *to, unsigned flags) {
    if (from->node && !from->entry)
        return fail(EBUSY);
    if (to->node && !to->entry)
        return fail(flags & RENAME_NOREPLACE ? EEXIST : EBUSY);
    if (!from->node || (!to->node && flags & RENAME_EXCHANGE))
        return fail(ENOENT);
    if (to->node && flags & RENAME_NOREPLACE)
        return fail(EEXIST);
    int moves_folder = from->node->type == S_IFDIR;
    if (!moves_folder && (from->ends_in_slash | (to->ends_in_slash & !(flags & RENAME_EXCHANGE))))
        return fail(ENOTDIR);
    if (holds(from->node, to->folder))
        return fail(EINVAL);
    if (to->node && holds(to->node, from->folder))
        return fail(flags & RENAME_EXCHANGE ? EINVAL : ENOTEMPTY);
    if (to->node == from->node)
        return 0;
    if (folder_permits_change(from->folder) < 0 || folder_permits_change(to->folder) < 0)
        return -1;
    if (!to->node || flags & RENAME_EXCHANGE)
        return 0;
    if (moves_folder != (to->node->type == S_IFDIR))
        return fail(moves_folder ? ENOTDIR : EISDIR);
    return moves_folder ? require_empty(to->node) : 0;
}

static int move_name(int from_folder, const char *from_path, int to_folder, const char *to_path,
                     unsigned flags) {
    struct place from, to;
    if (flags > RENAME_EXCHANGE)
        return fail(EINVAL);
    if (find_place(from_folder, from_path, KEEP_LAST | MAY_BE_FREE, &from) < 0 ||
        find_place(to_folder, to_path, KEEP_LAST | MAY_BE_FREE, &to) < 0)
        return -1;
    if (from.folder->is_read_only != to.folder->is_read_only)
        return fail(EXDEV);
    if (check_move(&from, &to, flags) < 0)
        return -1;
    if (from.node == to.node)
        return 0;
    put_at(&to, from.node);
    if (flags & RENAME_EXCHANGE)
        put_at(&from, to.node);
    if (to.entry)
        folder_remove(to.folder, to.entry);
    folder_remove(from.folder, from.entry);
    return 0;
}

int mkdir(const char *path, unsigned mode) {
    return make_folder(AT_FDCWD, path, mode);
}

int mkdirat(int folder, const char *path, unsigned mode) {
    return make_folder(folder, path, mode);
}

int symlink(const char *target, const char *path) {
    return make_symbolic_link(target, AT_FDCWD, path);
}

int symlinkat(const char *target, int folder, const char *path) {
    return make_symbolic_link(target, folder, path);
}

int link(const char *from, const char *to) {
    return make_hard_link(AT_FDCWD, from, AT_FDCWD, to, 0);
}

int linkat(int from_folder, const char *from, int to_folder, const char *to, int flags) {
    return make_hard_link(from_folder, from, to_folder, to, flags);
}

int unlink(const char *path) {
    return remove_name(AT_FDCWD, path, 0);
}

int unlinkat(int folder, const char *path, int flags) {
    return remove_name(folder, path, flags);
}

int rmdir(const char *path) {
    return remove_name(AT_FDCWD, path, AT_REMOVEDIR);
}

int remove(const char *path) {
    if (remove_name(AT_FDCWD, path, 0) == 0)
        return 0;
    return errno == EISDIR ? remove_name(AT_FDCWD, path, AT_REMOVEDIR) : -1;
}

int rename(const char *from, const char *to) {
    return move_name(AT_FDCWD, from, AT_FDCWD, to, 0);
}

int renameat(int from_folder, const char *from, int to_folder, const char *to) {
    return move_name(from_folder, from, to_folder, to, 0);
}

int renameat2(int from_folder, const char *from, int to_folder, const char *to, unsigned flags) {
    return move_name(from_folder, from, to_folder, to, flags);
}
