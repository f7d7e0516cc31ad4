/* Following a path through the tree.
 *
 * A symbolic path has many spellings for one file: `A`, `./A`, `.//A`. So the walk keeps a flag for
 * each offset, which says whether the rest of the path starts there, and forks only on the entry
 * that comes next. */
#include "file_system.h"

enum { MOST_LINKS = 40 };

struct walk {
    /* Padded with zeros, from wherever it ends up to `text[longest + 1]`. */
    const unsigned char *text;
    size_t longest;
    /* For each input at most one flag is set, and only those from `first` to `last` can be. */
    int *starts;
    size_t first, last;
    int *links_left;
};

static int walk_path(struct node *folder, const char *path, int lookup, struct place *place,
                     int *links_left);

static int ends_name(unsigned char byte) {
    return (byte == 0) | (byte == '/');
}

/* Moves past slashes, and past `.` before a slash. Returns whether there was such a dot. */
static int skip_separators(struct walk *walk) {
    int met_dot = 0;
    for (size_t at = walk->first; at <= walk->last; at++) {
        int dot = walk->starts[at] & (walk->text[at] == '.') & ends_name(walk->text[at + 1]);
        int moves = (walk->starts[at] & (walk->text[at] == '/')) | dot;
        if (!may_hold(moves))
            continue;
        met_dot |= dot;
        walk->starts[at] &= moves ^ 1;
        walk->starts[at + 1] |= moves;
        walk->last += at == walk->last;
    }
    while (walk->first < walk->last && !may_hold(walk->starts[walk->first]))
        walk->first++;
    return met_dot;
}

static int next_byte_is(struct walk *walk, unsigned char byte) {
    int holds = 0;
    for (size_t at = walk->first; at <= walk->last; at++)
        holds |= walk->starts[at] & (walk->text[at] == byte);
    return holds;
}

/* Whether the next name is this one. If `ends` is given, it gets the flags for after the name. */
static int next_name_is(struct walk *walk, const unsigned char *name, int *ends) {
    int matches = 0;
    for (size_t at = walk->first; at <= walk->last; at++) {
        int agrees = walk->starts[at];
        for (size_t index = 0; may_hold(agrees); index++) {
            unsigned char byte = walk->text[at + index];
            int is_whole = agrees & (name[index] == 0) & ends_name(byte);
            matches |= is_whole;
            if (ends)
                ends[at + index] |= is_whole;
            if (!may_hold(name[index]) || at + index == walk->longest)
                break;
            agrees &= (name[index] != 0) & (byte == name[index]);
        }
    }
    return matches;
}

static void pass_name(struct walk *walk, const unsigned char *name, size_t longest) {
    int ends[walk->longest + 2];
    next_name_is(walk, name, memset(ends, 0, sizeof ends));
    memcpy(walk->starts, ends, sizeof ends);
    walk->last = walk->last + longest < walk->longest ? walk->last + longest : walk->longest;
}

/* Whether only slashes follow the name that the walk stands in, or has just passed. */
static int is_in_last_name(struct walk *walk, int *ends_in_slash) {
    int started = 0, met_slash = 0, has_more = 0;
    for (size_t at = walk->first; at <= walk->longest; at++) {
        started |= walk->starts[at];
        has_more |= met_slash & (ends_name(walk->text[at]) ^ 1);
        met_slash |= started & (walk->text[at] == '/');
    }
    *ends_in_slash = met_slash;
    return started & (has_more ^ 1);
}

/* Copies the next name to `place`. Returns whether it is too long. */
static int copy_name(struct walk *walk, struct place *place) {
    int is_too_long = 0;
    place->longest = 0;
    for (size_t at = walk->first; at <= walk->last; at++) {
        int alive = walk->starts[at];
        for (size_t index = 0; at + index < walk->longest; index++) {
            alive &= ends_name(walk->text[at + index]) ^ 1;
            if (!may_hold(alive))
                break;
            if (index == NAME_MAX) {
                is_too_long |= alive;
                break;
            }
            if (index == place->longest)
                place->name[place->longest++] = 0;
            place->name[index] = select_int(alive, walk->text[at + index], place->name[index]);
        }
    }
    return is_too_long;
}

static int reach_free_name(struct walk *walk, int lookup, struct place *place) {
    if (place->folder->coverage == PART_OF_KERNEL)
        __everypath_unsupported("a file under /dev or /proc");
    if ((lookup & MAY_BE_FREE || walk->longest > NAME_MAX) && copy_name(walk, place))
        return fail(ENAMETOOLONG);
    if (!(lookup & MAY_BE_FREE) || !is_in_last_name(walk, &place->ends_in_slash))
        return fail(ENOENT);
    place->node = NULL;
    return 0;
}

static int is_next_name_symbolic(struct walk *walk) {
    if (walk->first != walk->last)
        return 1;
    for (const unsigned char *next = walk->text + walk->first;; next++)
        if (is_symbolic_int(*next) || ends_name(*next))
            return is_symbolic_int(*next);
}

static int follow_link(struct walk *walk, int lookup, struct place *place) {
    struct node *link = place->node;
    if (--*walk->links_left < 0)
        return fail(ELOOP);
    if (!link->channel)
        return walk_path(place->folder, (char *)link->bytes, lookup, place, walk->links_left);
    struct open_file *file = descriptor_file(link->channel - 1);
    if (!file)
        return fail(ENOENT);
    place->node = file_node(file);
    return 0;
}

/* Passes the next name if the folder has it, and sets `place` to it. */
static int pass_known_name(struct walk *walk, struct place *place) {
    const unsigned char *parent = (const unsigned char *)"..";
    struct node *folder = place->folder;
    if (folder->coverage != WHOLE && is_next_name_symbolic(walk))
        __everypath_unsupported("a symbolic file name outside the current folder");
    for (struct entry *entry = folder->entries; entry; entry = entry->next) {
        if (next_name_is(walk, entry->name, NULL)) {
            pass_name(walk, entry->name, entry->longest);
            place->entry = entry;
            place->node = entry->node;
            return 1;
        }
    }
    if (!next_name_is(walk, parent, NULL))
        return 0;
    pass_name(walk, parent, 2);
    place->node = folder->parent;
    return 1;
}

static int walk_from(struct node *folder, struct walk *walk, int lookup, struct place *place) {
    for (;; folder = place->node) {
        place->folder = place->node = folder;
        place->entry = NULL;
        place->ends_in_slash = 0;
        place->ends_in_dot = skip_separators(walk);
        if (node_permits(folder, X_OK) < 0)
            return -1;
        if (next_byte_is(walk, 0))
            return 0;
        place->ends_in_dot = 0;
        if (!pass_known_name(walk, place))
            return reach_free_name(walk, lookup, place);
        if (!place->entry)
            continue;

        int has_slash, is_last = is_in_last_name(walk, &has_slash);
        place->ends_in_slash = has_slash;
        if ((lookup & KEEP_LAST && is_last) || (lookup & MAY_BE_FREE && is_last & has_slash))
            return 0;
        if (place->node->type == S_IFLNK) {
            if (!has_slash)
                return lookup & FOLLOW ? follow_link(walk, lookup, place) : 0;
            if (follow_link(walk, FOLLOW, place) < 0)
                return -1;
        }
        if (place->node->type != S_IFDIR)
            return has_slash ? fail(ENOTDIR) : 0;
        if (is_last)
            return 0;
    }
}

/* A null `folder` stands for one that is not usable, which matters only to a relative path. */
static int walk_path(struct node *folder, const char *path, int lookup, struct place *place,
                     int *links_left) {
    unsigned char text[PATH_MAX + 2];
    size_t longest = 0;
    for (int alive = 1;; longest++) {
        text[longest] = load_if(alive, path + longest);
        alive &= text[longest] != 0;
        if (longest == PATH_MAX - 1 && alive)
            return fail(ENAMETOOLONG);
        if (longest == PATH_MAX - 1 || !goes_on(alive, longest))
            break;
    }
    text[longest] = text[longest + 1] = 0;

    int starts[longest + 2];
    memset(starts, 0, sizeof starts);
    /* With no flag set, an empty path goes the way of any other name that is missing. */
    starts[0] = text[0] != 0;
    if (text[0] == '/')
        folder = root_folder();
    else if (!folder || folder->type != S_IFDIR)
        return fail(select_int(starts[0], folder ? ENOTDIR : EBADF, ENOENT));
    struct walk walk = {.text = text, .longest = longest, .starts = starts, .links_left = links_left};
    return walk_from(folder, &walk, lookup, place);
}

static struct node *node_at(int descriptor) {
    if (descriptor == AT_FDCWD)
        return current_folder();
    int saved_errno = errno;
    struct open_file *file = descriptor_file(descriptor);
    errno = saved_errno;
    return file ? file_node(file) : NULL;
}

int find_place(int folder, const char *path, int lookup, struct place *place) {
    int links_left = MOST_LINKS;
    return walk_path(node_at(folder), path, lookup, place, &links_left);
}

struct node *find_node(int folder, const char *path, int flags) {
    struct place place;
    if (flags & AT_EMPTY_PATH && !*path) {
        struct node *node = node_at(folder);
        fail_if(!node, EBADF);
        return node;
    }
    return find_place(folder, path, flags & AT_SYMLINK_NOFOLLOW ? 0 : FOLLOW, &place) < 0 ? NULL : place.node;
}

int find_free_place(int folder, const char *path, enum node_type type, struct place *place) {
    if (find_place(folder, path, MAY_BE_FREE | KEEP_LAST, place) < 0)
        return -1;
    if (place->node)
        return fail(EEXIST);
    if (type != S_IFDIR && place->ends_in_slash)
        return fail(ENOENT);
    if (folder_permits_change(place->folder) < 0)
        return -1;
    node_mark_modified(place->folder);
    return 0;
}
