/* The table of descriptors, and the three that a program starts with. */
#include "descriptor.h"

enum { DESCRIPTOR_LIMIT = 1024 };

static size_t read_standard_input(struct open_file *file, void *bytes, size_t size) {
    (void)file, (void)bytes, (void)size;
    __everypath_unsupported("reading standard input");
}

static void write_channel(struct open_file *file, const void *bytes, size_t size) {
    __everypath_write(file->channel, bytes, size);
}

static void put_channel_if(struct open_file *file, int condition, unsigned char byte) {
    __everypath_put_if(condition, file->channel, byte);
}

static const struct file_operations standard_operations = {
    .read = read_standard_input,
    .write = write_channel,
    .put_if = put_channel_if,
};

static struct open_file standard_files[] = {
    {.operations = &standard_operations, .flags = O_RDONLY, .references = 1, .channel = 0},
    {.operations = &standard_operations, .flags = O_WRONLY, .references = 1, .channel = 1},
    {.operations = &standard_operations, .flags = O_WRONLY, .references = 1, .channel = 2},
};

/* The table starts small, since most programs open nothing. */
static struct open_file *first_table[] = {standard_files, standard_files + 1, standard_files + 2};
static struct open_file **table = first_table;
static unsigned table_size = COUNT_OF(first_table);

struct open_file *descriptor_file(int descriptor) {
    if ((unsigned)descriptor < table_size && table[descriptor])
        return table[descriptor];
    errno = EBADF;
    return NULL;
}

/* Null, with errno set, when the descriptor is not open or has the `refused` access mode. */
static struct open_file *usable_file(int descriptor, int refused) {
    if ((unsigned)descriptor < table_size) {
        struct open_file *file = table[descriptor];
        if (file && (file->flags & O_ACCMODE) != refused)
            return file;
    }
    errno = EBADF;
    return NULL;
}

static void release(struct open_file *file) {
    if (--file->references == 0 && file->operations->release)
        file->operations->release(file);
}

static int install(int descriptor, struct open_file *file) {
    file->references++;
    if ((unsigned)descriptor >= table_size) {
        table = resize_block(NULL, DESCRIPTOR_LIMIT * sizeof *table);
        table_size = DESCRIPTOR_LIMIT;
        memset(table, 0, DESCRIPTOR_LIMIT * sizeof *table);
        memcpy(table, first_table, sizeof first_table);
    }
    if (table[descriptor])
        release(table[descriptor]);
    table[descriptor] = file;
    return descriptor;
}

int descriptor_add(struct open_file *file) {
    unsigned descriptor = 0;
    while (descriptor < table_size && table[descriptor])
        descriptor++;
    if (descriptor < DESCRIPTOR_LIMIT)
        return install(descriptor, file);
    file->references++;
    release(file);
    return fail(EMFILE);
}

int descriptor_duplicate(int descriptor) {
    struct open_file *file = descriptor_file(descriptor);
    return file ? descriptor_add(file) : -1;
}

int descriptor_duplicate_to(int descriptor, int copy) {
    struct open_file *file = descriptor_file(descriptor);
    if (!file || (unsigned)copy >= DESCRIPTOR_LIMIT)
        return fail(EBADF);
    return install(copy, file);
}

int descriptor_close(int descriptor) {
    struct open_file *file = descriptor_file(descriptor);
    if (!file)
        return -1;
    table[descriptor] = NULL;
    release(file);
    return 0;
}

ssize_t descriptor_read(int descriptor, void *bytes, size_t size) {
    struct open_file *file = usable_file(descriptor, O_WRONLY);
    if (!file)
        return -1;
    if (!is_symbolic_size(size))
        return size ? file->operations->read(file, bytes, size) : 0;
    /* One path for each count of bytes, which keeps the file's position concrete. */
    size_t count = 0;
    while (count < size && file->operations->read(file, (char *)bytes + count, 1))
        count++;
    return count;
}

static void put_if(struct open_file *file, int condition, unsigned char byte) {
    if (file->operations->put_if)
        file->operations->put_if(file, condition, byte);
    else if (condition)
        file->operations->write(file, &byte, 1);
}

ssize_t descriptor_write(int descriptor, const void *bytes, size_t size) {
    struct open_file *file = usable_file(descriptor, O_RDONLY);
    if (!file)
        return -1;
    if (is_symbolic_size(size)) {
        for (size_t index = 0; goes_on(index < size, index); index++)
            put_if(file, index < size, load_if(index < size, (const char *)bytes + index));
    } else if (size) {
        file->operations->write(file, bytes, size);
    }
    return size;
}

int descriptor_put_if(int descriptor, int condition, unsigned char byte) {
    struct open_file *file = usable_file(descriptor, O_RDONLY);
    if (!file)
        return condition ? -1 : 0;
    put_if(file, condition, byte);
    return 0;
}

int64_t descriptor_seek(int descriptor, int64_t offset, int origin) {
    struct open_file *file = descriptor_file(descriptor);
    if (!file)
        return -1;
    if (!file->operations->size)
        return fail(ESPIPE);
    if (origin == SEEK_CUR)
        offset += file->position;
    else if (origin == SEEK_END)
        offset += file->operations->size(file);
    else if (origin != SEEK_SET)
        return fail(EINVAL);
    if ((offset < 0) | (offset > PTRDIFF_MAX))
        return fail(EINVAL);
    file->position = __everypath_fix(offset, "a position in a file");
    return file->position;
}

ssize_t read(int descriptor, void *bytes, size_t size) {
    return descriptor_read(descriptor, bytes, size);
}

ssize_t write(int descriptor, const void *bytes, size_t size) {
    return descriptor_write(descriptor, bytes, size);
}

int close(int descriptor) {
    return descriptor_close(descriptor);
}

int dup(int descriptor) {
    return descriptor_duplicate(descriptor);
}

int dup2(int descriptor, int copy) {
    return descriptor_duplicate_to(descriptor, copy);
}

long lseek(int descriptor, long offset, int origin) {
    return descriptor_seek(descriptor, offset, origin);
}

int64_t lseek64(int descriptor, int64_t offset, int origin) {
    return descriptor_seek(descriptor, offset, origin);
}

int isatty(int descriptor) {
    if (descriptor_file(descriptor))
        errno = ENOTTY;
    return 0;
}
