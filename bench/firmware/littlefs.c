/* Rewrites a file of littlefs again and again. After a restart it has the content that was last closed, or the next. */
#include <assert.h>
#include <everypath/model.h>
#include <string.h>

#include "lfs.h"

enum { BLOCK_SIZE = 256, BLOCKS = 8, PAGE_SIZE = 16, CACHE_SIZE = 32 };
/* Enough to fill the directory's block, so that it is compacted. */
enum { VERSIONS = 8 };
/* A short file lies within its directory, and a long one has a block. */
enum { SHORT_SIZE = 12, LONG_SIZE = 80 };

static unsigned char flash[BLOCKS][BLOCK_SIZE];
static unsigned char read_cache[CACHE_SIZE], write_cache[CACHE_SIZE], file_cache[CACHE_SIZE];
static uint64_t lookahead;
static lfs_t volume;

static int read_flash(const struct lfs_config *unused, lfs_block_t block, lfs_off_t offset, void *bytes,
                      lfs_size_t size) {
    memcpy(bytes, &flash[block][offset], size);
    return 0;
}

/* As in NOR flash, programming only clears bits. */
static int program_flash(const struct lfs_config *unused, lfs_block_t block, lfs_off_t offset,
                         const void *bytes, lfs_size_t size) {
    unsigned char cleared[BLOCK_SIZE];
    for (lfs_size_t i = 0; i < size; i++)
        cleared[i] = flash[block][offset + i] & ((const unsigned char *)bytes)[i];
    memcpy(&flash[block][offset], cleared, size);
    return 0;
}

static int erase_flash(const struct lfs_config *unused, lfs_block_t block) {
    memset(flash[block], 0xff, BLOCK_SIZE);
    return 0;
}

static int sync_flash(const struct lfs_config *unused) { return 0; }

static const struct lfs_config config = {
    .read = read_flash,
    .prog = program_flash,
    .erase = erase_flash,
    .sync = sync_flash,
    .read_size = PAGE_SIZE,
    .prog_size = PAGE_SIZE,
    .block_size = BLOCK_SIZE,
    .block_count = BLOCKS,
    .block_cycles = -1,
    .cache_size = CACHE_SIZE,
    .lookahead_size = sizeof lookahead,
    .read_buffer = read_cache,
    .prog_buffer = write_cache,
    .lookahead_buffer = &lookahead,
};
static const struct lfs_file_config file_config = {.buffer = file_cache};

static int content_of(int version, unsigned char *content) {
    int size = version % 3 == 2 ? LONG_SIZE : SHORT_SIZE;
    for (int i = 0; i < size; i++)
        content[i] = (unsigned char)(version + 17 * i);
    return size;
}

static void store(int version) {
    unsigned char content[LONG_SIZE];
    int size = content_of(version, content), flags = LFS_O_WRONLY | LFS_O_CREAT | LFS_O_TRUNC;
    lfs_file_t file;
    assert(lfs_file_opencfg(&volume, &file, "settings", flags, &file_config) == 0);
    assert(lfs_file_write(&volume, &file, content, size) == size);
    assert(lfs_file_close(&volume, &file) == 0);
}

static int has_version(int version) {
    unsigned char expected[LONG_SIZE], found[LONG_SIZE + 1];
    lfs_file_t file;
    assert(lfs_file_opencfg(&volume, &file, "settings", LFS_O_RDONLY, &file_config) == 0);
    int size = lfs_file_read(&volume, &file, found, sizeof found);
    assert(lfs_file_close(&volume, &file) == 0);
    return size == content_of(version, expected) && memcmp(found, expected, size) == 0;
}

static void leave_the_factory(void) {
    memset(flash, 0xff, sizeof flash);
    assert(lfs_format(&volume, &config) == 0 && lfs_mount(&volume, &config) == 0);
    store(0);
    assert(lfs_unmount(&volume) == 0);
}

int main(void) {
    int *closed = everypath_shared("the version that was last closed", sizeof *closed);
    if (everypath_restarts() == 0)
        leave_the_factory();
    everypath_persistent(flash, sizeof flash, "flash");
    assert(lfs_mount(&volume, &config) == 0);
    assert(has_version(*closed) || has_version(*closed + 1));
    /* After a restart, one more version shows that what is left of the torn write does no harm. */
    int last = everypath_restarts() == 0 ? VERSIONS : *closed + 1;
    while (*closed < last) {
        store(*closed + 1);
        ++*closed;
    }
    assert(lfs_unmount(&volume) == 0 && lfs_mount(&volume, &config) == 0);
    assert(has_version(last));
    return lfs_unmount(&volume);
}
