/* Generated calls on generated paths, among files, folders and links. */
#define _GNU_SOURCE
#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "generate.h"
#include "show.h"

static char base[4096];

/* At most three steps lead up, and the test runs three folders down. A link's target has none. */
static char *any_path(char *path, int may_go_up) {
    static const char *const names[] = {"a", "a", "a", "b", "b", "cc", "cc", ".", ".."};
    *path = 0;
    for (int count = below(3) ? 1 : below(4); count--;) {
        strcat(path, names[below(8 + may_go_up)]);
        strcat(path, count ? (below(6) ? "/" : "//") : (below(8) ? "" : "/"));
    }
    return path;
}

static long described(int result, const struct stat *status) {
    if (result == 0 && !S_ISDIR(status->st_mode))
        printf("%ld %ld ", (long)status->st_nlink, (long)status->st_size);
    return result < 0 ? -1 : (long)status->st_mode;
}

static int write_through(const char *path, int flags) {
    int descriptor = open(path, flags, 0666);
    return descriptor < 0 ? -1 : write(descriptor, "text", 4) + close(descriptor) + 10;
}

static int print_real_path(const char *path) {
    char *real = realpath(path, NULL);
    if (!real)
        return -1;
    printf("%s ", real + strlen(base));
    free(real);
    return 0;
}

static int list(const char *path) {
    struct dirent **entries;
    int count = scandir(path, &entries, NULL, alphasort);
    for (int index = 0; index < count; index++) {
        printf("%s:%d ", entries[index]->d_name, entries[index]->d_type);
        free(entries[index]);
    }
    if (count >= 0)
        free(entries);
    return count;
}

static void random_call(void) {
    static const int flags[] = {O_RDONLY,           O_WRONLY | O_CREAT,          O_RDWR | O_CREAT | O_EXCL,
                                O_WRONLY | O_TRUNC, O_WRONLY | O_CREAT | O_APPEND, O_RDONLY | O_DIRECTORY,
                                O_RDWR | O_NOFOLLOW, O_RDWR | O_CREAT | O_NOFOLLOW};
    char path[16], other[16], text[16];
    struct stat status;
    int call = below(17), flag = flags[below(8)];
    any_path(path, 1);
    any_path(other, call != 2);
    printf("'%s' '%s' ", path, other);
    switch (call) {
    case 0: SHOW(mkdir(path, 0750)); break;
    case 1: SHOW(rmdir(path)); break;
    case 2: SHOW(symlink(other, path)); break;
    case 3: SHOW(link(path, other)); break;
    case 4: SHOW(unlink(path)); break;
    case 5: SHOW(rename(path, other)); break;
    case 6: SHOW(renameat2(AT_FDCWD, path, AT_FDCWD, other, RENAME_NOREPLACE)); break;
    case 7: SHOW(described(stat(path, &status), &status)); break;
    case 8: SHOW(described(lstat(path, &status), &status)); break;
    case 9: SHOW(readlink(path, text, 3)); break;
    case 10: SHOW(truncate(path, 6)); break;
    case 11: SHOW(print_real_path(path)); break;
    case 12: SHOW(list(path)); break;
    case 13: SHOW(chmod(path, 0741)); break;
    case 14: SHOW(access(path, X_OK)); break;
    default: printf("%d ", flag >> 6 & 077); SHOW(write_through(path, flag));
    }
}

static void remove_all(int parent, const char *name) {
    if (unlinkat(parent, name, 0) == 0)
        return;
    DIR *folder = fdopendir(openat(parent, name, O_RDONLY | O_NOFOLLOW));
    for (struct dirent *entry; (entry = readdir(folder));)
        if (entry->d_name[0] != '.')
            remove_all(dirfd(folder), entry->d_name);
    closedir(folder);
    unlinkat(parent, name, AT_REMOVEDIR);
}

int main(void) {
    int start = open(".", O_RDONLY);
    umask(022);
    for (int round = 0; round < 12 * SCALE; round++) {
        char top[] = "libc_file_tree.XXXXXX";
        if (!mkdtemp(top) || chdir(top) || !getcwd(base, sizeof base))
            return 1;
        for (int depth = 0; depth < 3; depth++)
            if (mkdir("down", 0700) || chdir("down"))
                return 1;
        for (int step = 0; step < 150; step++)
            random_call();
        if (fchdir(start))
            return 1;
        remove_all(start, top);
        SHOW(access(top, F_OK));
    }
    return 0;
}
