/* Listing folders. Entries come in the order in which they were made. */
#include "file_system.h"

enum { DOT_ENTRIES = 2, TYPE_SHIFT = 12 };

#define ENTRY_LAYOUT(name, number_type) \
    struct name {                       \
        number_type number, position;   \
        unsigned short length;          \
        unsigned char type;             \
        char text[NAME_MAX + 1];        \
    }
ENTRY_LAYOUT(dirent, long);
ENTRY_LAYOUT(dirent64, int64_t);

typedef struct {
    int descriptor;
    union {
        struct dirent dirent;
        struct dirent64 dirent64;
    };
} DIR;

static DIR *stream_on(int descriptor) {
    if (descriptor < 0)
        return NULL;
    DIR *stream = memset(resize_block(NULL, sizeof *stream), 0, sizeof *stream);
    stream->descriptor = descriptor;
    return stream;
}

static DIR *open_folder(const char *path) {
    return stream_on(file_open(AT_FDCWD, path, O_RDONLY | O_NONBLOCK | O_DIRECTORY | O_CLOEXEC, 0));
}

static int close_folder(DIR *stream) {
    int descriptor = stream->descriptor;
    free(stream);
    return descriptor_close(descriptor);
}

/* Copies the next name to `text`, and returns its node. Null at the end. */
static struct node *next_entry(DIR *stream, char *text) {
    struct open_file *file = usable_file(stream->descriptor, -1);
    if (!file || !file->node->links)
        return NULL;
    struct node *folder = file->node;
    if (folder->coverage != WHOLE)
        __everypath_unsupported("listing a folder of the host that is not mounted");
    if (file->position < DOT_ENTRIES) {
        memcpy(text, file->position ? ".." : ".\0", 3);
        return file->position++ ? folder->parent : folder;
    }
    if (folder->entries && folder->entries->next)
        __everypath_assumes("a folder lists its entries in the order in which they were made");
    struct entry *entry = folder->entries;
    while (entry && entry->position + DOT_ENTRIES < file->position)
        entry = entry->next;
    if (!entry)
        return NULL;
    file->position = entry->position + DOT_ENTRIES + 1;
    memcpy(text, entry->name, entry->longest + 1);
    return entry->node;
}

DIR *opendir(const char *path) {
    return open_folder(path);
}

DIR *fdopendir(int descriptor) {
    struct node *node = descriptor_node(descriptor);
    if (!node)
        return NULL;
    if (node->type != S_IFDIR)
        return stream_on(fail(ENOTDIR));
    *descriptor_flags(descriptor) = 1;
    return stream_on(descriptor);
}

int closedir(DIR *stream) {
    return stream ? close_folder(stream) : fail(EINVAL);
}

int dirfd(DIR *stream) {
    return stream->descriptor;
}

void rewinddir(DIR *stream) {
    descriptor_seek(stream->descriptor, 0, SEEK_SET);
}

long telldir(DIR *stream) {
    return descriptor_seek(stream->descriptor, 0, SEEK_CUR);
}

void seekdir(DIR *stream, long position) {
    descriptor_seek(stream->descriptor, position, SEEK_SET);
}

#define ENTRY_FUNCTIONS(suffix, layout)                                                            \
    static struct layout *read_##layout(DIR *stream) {                                             \
        struct layout *entry = &stream->layout;                                                    \
        struct node *node = next_entry(stream, entry->text);                                       \
        if (!node)                                                                                 \
            return NULL;                                                                           \
        entry->number = node->number;                                                              \
        entry->position = descriptor_file(stream->descriptor)->position;                           \
        entry->length = (offsetof(struct layout, text) + string_length(entry->text, NAME_MAX) + 8) & ~7; \
        entry->type = node->type >> TYPE_SHIFT;                                                    \
        return entry;                                                                              \
    }                                                                                              \
    struct layout *readdir##suffix(DIR *stream) {                                                  \
        return read_##layout(stream);                                                              \
    }                                                                                              \
    int alphasort##suffix(const struct layout **left, const struct layout **right) {               \
        return string_compare((*left)->text, (*right)->text, SIZE_MAX);                            \
    }                                                                                              \
    int scandir##suffix(const char *path, struct layout ***result, int (*keeps)(struct layout *),  \
                        int (*compare)(struct layout **, struct layout **)) {                      \
        DIR *stream = open_folder(path);                                                           \
        if (!stream)                                                                               \
            return -1;                                                                             \
        struct layout **list = NULL;                                                               \
        int count = 0;                                                                             \
        for (struct layout *entry; (entry = read_##layout(stream));) {                             \
            if (keeps && !keeps(entry))                                                            \
                continue;                                                                          \
            entry = memcpy(resize_block(NULL, sizeof *entry), entry, sizeof *entry);               \
            list = resize_block(list, (count + 1) * sizeof *list);                                 \
            int place = count++;                                                                   \
            for (; compare && place && compare(list + place - 1, &entry) > 0; place--)             \
                list[place] = list[place - 1];                                                     \
            list[place] = entry;                                                                   \
        }                                                                                          \
        close_folder(stream);                                                                      \
        *result = list;                                                                            \
        return count;                                                                              \
    }

ENTRY_FUNCTIONS(, dirent)
ENTRY_FUNCTIONS(64, dirent64)
