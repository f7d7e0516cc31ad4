/* A file system in the path's own memory. It starts empty, and the host's files are not in it.
 * Its folders are the current one and /tmp. */
#include "descriptor.h"

struct regular_file {
    struct regular_file *next;
    /* Null once the file is removed. It then lives until its last descriptor is closed. */
    char *name;
    int open_count;
    unsigned char *bytes;
    size_t size, capacity;
};

static struct regular_file *files;

static void free_if_unused(struct regular_file *file) {
    if (file->name || file->open_count)
        return;
    struct regular_file **link = &files;
    while (*link != file)
        link = &(*link)->next;
    *link = file->next;
    free(file->bytes);
    free(file);
}

static size_t read_regular(struct open_file *file, void *bytes, size_t size) {
    struct regular_file *contents = file->contents;
    if (file->position >= contents->size)
        return 0;
    if (size > contents->size - file->position)
        size = contents->size - file->position;
    memmove(bytes, contents->bytes + file->position, size);
    file->position += size;
    return size;
}

static void write_regular(struct open_file *file, const void *bytes, size_t size) {
    struct regular_file *contents = file->contents;
    if (file->flags & O_APPEND)
        file->position = contents->size;
    size_t end = file->position + size;
    if (end > contents->capacity) {
        contents->capacity = end + end / 2 + 64;
        contents->bytes = resize_block(contents->bytes, contents->capacity);
    }
    if (file->position > contents->size)
        memset(contents->bytes + contents->size, 0, file->position - contents->size);
    memmove(contents->bytes + file->position, bytes, size);
    file->position = end;
    if (end > contents->size)
        contents->size = end;
}

static size_t size_of_regular(struct open_file *file) {
    return file->contents->size;
}

static void release_regular(struct open_file *file) {
    file->contents->open_count--;
    free_if_unused(file->contents);
    free(file);
}

static const struct file_operations regular_operations = {
    .read = read_regular,
    .write = write_regular,
    .size = size_of_regular,
    .release = release_regular,
};

static size_t read_null(struct open_file *file, void *bytes, size_t size) {
    (void)file, (void)bytes, (void)size;
    return 0;
}

static void write_null(struct open_file *file, const void *bytes, size_t size) {
    (void)file, (void)bytes, (void)size;
}

static void put_null_if(struct open_file *file, int condition, unsigned char byte) {
    (void)file, (void)condition, (void)byte;
}

static size_t size_of_null(struct open_file *file) {
    (void)file;
    return 0;
}

static void release_null(struct open_file *file) {
    free(file);
}

static const struct file_operations null_operations = {
    .read = read_null,
    .write = write_null,
    .put_if = put_null_if,
    .size = size_of_null,
    .release = release_null,
};

static int is_named(const char *path, const char *name) {
    return string_compare(path, name, SIZE_MAX) == 0;
}

/* The one spelling under which a file is stored, or null when its folder does not exist. */
static const char *stored_name(const char *path) {
    while (string_compare(path, "./", 2) == 0)
        path += 2;
    if (string_compare(path, "/dev/", 5) == 0 || string_compare(path, "/proc/", 6) == 0)
        __everypath_unsupported("a file under /dev or /proc");
    if (is_named(path, ".") | is_named(path, "..") | is_named(path, "/") | is_named(path, "/tmp") |
        is_named(path, "/tmp/") | (string_compare(path, "../", 3) == 0))
        __everypath_unsupported("a path that names a folder, or leaves the current one");
    const char *last = path;
    if (string_compare(path, "/tmp/", 5) == 0)
        last += 5;
    int alive = 1, has_folder = 0;
    for (size_t index = 0; goes_on(alive, index); index++) {
        int character = load_if(alive, last + index);
        has_folder |= character == '/';
        alive &= character != 0;
    }
    if (has_folder | (*last == 0))
        return NULL;
    return path;
}

/* Null, with errno set, when there is no such file. */
static struct regular_file *find(const char *name) {
    for (struct regular_file *file = files; name && file; file = file->next)
        if (file->name && is_named(file->name, name))
            return file;
    errno = ENOENT;
    return NULL;
}

static struct regular_file *create(const char *name) {
    struct regular_file *file = resize_block(NULL, sizeof *file);
    *file = (struct regular_file){.next = files, .name = name ? string_duplicate(name) : NULL};
    return files = file;
}

static int add_open_file(const struct file_operations *operations, struct regular_file *contents,
                         int flags) {
    struct open_file *file = resize_block(NULL, sizeof *file);
    *file = (struct open_file){.operations = operations, .flags = flags, .contents = contents};
    if (contents)
        contents->open_count++;
    return descriptor_add(file);
}

static int open_regular(const char *path, int flags) {
    int saved_errno = errno;
    const char *name = stored_name(path);
    struct regular_file *contents = find(name);
    if (!contents && !(name && flags & O_CREAT))
        return -1;
    if (contents && flags & O_CREAT && flags & O_EXCL)
        return fail(EEXIST);
    errno = saved_errno;
    if (!contents)
        contents = create(name);
    if (flags & O_TRUNC)
        contents->size = 0;
    return add_open_file(&regular_operations, contents, flags);
}

int file_open(const char *path, int flags) {
    static const char standard_names[][12] = {"/dev/stdin", "/dev/stdout", "/dev/stderr"};
    if (flags & ~(O_ACCMODE | O_CREAT | O_EXCL | O_NOCTTY | O_TRUNC | O_APPEND | O_CLOEXEC))
        __everypath_unsupported("a flag of open, such as O_NONBLOCK or O_DIRECTORY");
    if (!path)
        return add_open_file(&regular_operations, create(NULL), flags);
    if (is_named(path, "/dev/null"))
        return add_open_file(&null_operations, NULL, flags);
    for (int descriptor = 0; descriptor < 3; descriptor++)
        if (is_named(path, standard_names[descriptor]))
            return descriptor_duplicate(descriptor);
    return open_regular(path, flags);
}

static void forget_name(struct regular_file *file) {
    free(file->name);
    file->name = NULL;
    free_if_unused(file);
}

static int remove_name(const char *path) {
    struct regular_file *file = find(stored_name(path));
    if (!file)
        return -1;
    forget_name(file);
    return 0;
}

/* A null path is the caller's bug, which reading it reports. */
static int open_path(const char *path, int flags) {
    load_if(1, path);
    return file_open(path, flags);
}

int open(const char *path, int flags, ...) {
    return open_path(path, flags);
}

int open64(const char *path, int flags, ...) {
    return open_path(path, flags);
}

int __open_2(const char *path, int flags) {
    return open_path(path, flags);
}

int creat(const char *path, unsigned mode) {
    (void)mode;
    return open_path(path, O_WRONLY | O_CREAT | O_TRUNC);
}

int unlink(const char *path) {
    return remove_name(path);
}

int remove(const char *path) {
    return remove_name(path);
}

int rename(const char *from, const char *to) {
    int saved_errno = errno;
    const char *name = stored_name(to);
    struct regular_file *file = find(stored_name(from)), *replaced = find(name);
    if (!file || !name)
        return -1;
    errno = saved_errno;
    if (replaced && replaced != file)
        forget_name(replaced);
    free(file->name);
    file->name = string_duplicate(name);
    return 0;
}

int access(const char *path, int mode) {
    enum { X_OK = 1 };
    if (!find(stored_name(path)))
        return -1;
    if (mode & X_OK)
        __everypath_unsupported("asking whether a file can be run");
    return 0;
}
