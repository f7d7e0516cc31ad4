/* Folders, and the tree that a program finds at its start. */
#include "file_system.h"

enum { DEVICE_NULL = 0x103, DEVICE_ZERO = 0x105, DEVICE_FULL = 0x107, DEVICE_TERMINAL = 0x500 };

struct node *changed_folder;
unsigned creation_mask = 022;

void folder_add(struct node *folder, const void *name, size_t longest, struct node *node) {
    struct entry *entry = __everypath_shared_allocate(sizeof *entry + longest + 1);
    entry->node = node;
    entry->position = folder->entries_made++;
    entry->longest = longest;
    memcpy(entry->name, name, longest);
    struct entry **end = &folder->entries;
    while (*end)
        end = &(*end)->next;
    *end = entry;
    node->links++;
    if (node->type == S_IFDIR) {
        node->parent = folder;
        node->links++;
        folder->links++;
    }
}

void folder_remove(struct node *folder, struct entry *entry) {
    struct node *node = entry->node;
    struct entry **link = &folder->entries;
    while (*link != entry)
        link = &(*link)->next;
    *link = entry->next;
    __everypath_shared_free(entry);
    node->links--;
    if (node->type == S_IFDIR) {
        node->links--;
        folder->links--;
    }
    node_mark_modified(folder);
    node_free_if_unused(node);
}

int folder_permits_change(struct node *folder) {
    return folder->links ? node_permits(folder, W_OK | X_OK) : fail(ENOENT);
}

static ssize_t read_device(struct open_file *file, void *bytes, size_t size) {
    if (file->node->device == DEVICE_NULL)
        return 0;
    memset(bytes, 0, size);
    return size;
}

static ssize_t write_device(struct open_file *file, const void *bytes, size_t size) {
    (void)bytes;
    return file->node->device == DEVICE_FULL && size ? fail(ENOSPC) : (ssize_t)size;
}

/* The program has no controlling terminal. */
static int open_device(struct open_file *file) {
    return file->node->device == DEVICE_TERMINAL ? fail(ENXIO) : 0;
}

static const struct file_operations device_operations = {read_device, write_device, open_device};

static struct node *add_system_node(struct node *folder, const char *name, enum node_type type,
                                    unsigned permissions) {
    struct node *node = node_create(type, permissions);
    node->user = node->group = 0;
    node->is_read_only = 1;
    if (folder)
        folder_add(folder, name, string_length(name, SIZE_MAX), node);
    return node;
}

static void add_devices(struct node *folder) {
    static const struct {
        char name[5];
        unsigned number;
    } devices[] = {
        {"null", DEVICE_NULL}, {"zero", DEVICE_ZERO}, {"full", DEVICE_FULL}, {"tty", DEVICE_TERMINAL}};
    static const char streams[][7] = {"stdin", "stdout", "stderr"};
    for (size_t index = 0; index < COUNT_OF(devices); index++) {
        struct node *node = add_system_node(folder, devices[index].name, S_IFCHR, 0666);
        node->operations = &device_operations;
        node->device = devices[index].number;
    }
    for (int descriptor = 0; descriptor < 3; descriptor++) {
        char target[] = "/proc/self/fd/0";
        target[sizeof target - 2] += descriptor;
        struct node *link = add_system_node(folder, streams[descriptor], S_IFLNK, 0777);
        node_reserve(link, sizeof target);
        memcpy(link->bytes, target, sizeof target);
        link->size = sizeof target - 1;
        link->channel = descriptor + 1;
    }
}

static struct entry *entry_named(struct node *folder, const char *name, size_t length) {
    struct entry *entry = folder->entries;
    while (entry && (entry->longest != length || string_compare((char *)entry->name, name, length)))
        entry = entry->next;
    return entry;
}

/* Folders on the way are made as needed. One that is there already stands for a given folder. */
static void add_given(struct file_system *system, const char *path, struct node *given) {
    struct node *folder = *path == '/' ? system->root : system->first_folder;
    for (size_t length; *path; path += length + (path[length] == '/')) {
        for (length = 0; path[length] && path[length] != '/';)
            length++;
        if (length <= 2 && string_compare(path, "..", length) == 0) {
            folder = length == 2 ? folder->parent : folder;
            continue;
        }
        struct entry *entry = entry_named(folder, path, length);
        if (!path[length] && given->type != S_IFDIR) {
            if (entry)
                folder_remove(folder, entry);
            folder_add(folder, path, length, given);
            return;
        }
        if (entry && entry->node->type != S_IFDIR)
            __everypath_unsupported("a mounted path that leads through a mounted link or file");
        struct node *next = entry ? entry->node : node_create(S_IFDIR, 0755);
        if (!entry) {
            next->coverage = folder->coverage;
            folder_add(folder, path, length, next);
        }
        folder = next;
    }
    folder->permissions = given->permissions;
    folder->coverage = WHOLE;
}

/* It must not fork, since only a path that is rebuilt comes here. */
static void list_folder(struct node *folder, uint64_t number) {
    for (struct entry *entry = folder->entries; entry; entry = entry->next) {
        struct node *node = entry->node;
        uint64_t size = node->type == S_IFREG || node->type == S_IFLNK ? node->size : 0;
        uint64_t stored = size < node->capacity ? size : node->capacity;
        list_folder(node, __everypath_list_file(number, entry->name, entry->longest,
                                                node->type | node->permissions, node->bytes, stored, size));
    }
}

static void plant_tree(struct file_system *system) {
    struct node *root = system->root = add_system_node(NULL, "", S_IFDIR, 0755);
    root->parent = root;
    root->links = 2;
    struct node *temporary = add_system_node(root, "tmp", S_IFDIR, 01777);
    temporary->is_read_only = 0;
    root->coverage = temporary->coverage = PART_OF_HOST;
    system->first_folder = node_create(S_IFDIR, 0755);
    folder_add(temporary, "everypath", sizeof "everypath" - 1, system->first_folder);

    struct node *devices = add_system_node(root, "dev", S_IFDIR, 0755);
    devices->coverage = add_system_node(root, "proc", S_IFDIR, 0555)->coverage = PART_OF_KERNEL;
    add_devices(devices);

    const char *path;
    const void *bytes;
    unsigned mode;
    size_t size;
    for (int index = 0; (bytes = __everypath_given_file(index, &path, &mode, &size)); index++)
        if (*path)
            add_given(system, path, node_with_contents(mode & S_IFMT, mode & ~S_IFMT, bytes, size));
    system->list = list_folder;
    if (__everypath_begin_listing())
        list_folder(root, 0);
}

struct node *root_folder(void) {
    struct file_system *system = file_system();
    if (!system->root)
        plant_tree(system);
    return system->root;
}

struct node *current_folder(void) {
    if (!changed_folder) {
        root_folder();
        changed_folder = file_system()->first_folder;
    }
    return changed_folder;
}
