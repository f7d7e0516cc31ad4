/* Symbolic names find the files that they find natively, and can be given to new ones. */
#include <errno.h>
#include <fcntl.h>
#include <klee/klee.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "unforked.h"

/* With no slash at the start and no `..`, the name stays inside the test's folder. */
static void make_name(char *name, size_t size, const char *label) {
    klee_make_symbolic(name, size, label);
    klee_assume((name[size - 1] == 0) & (name[0] != '/'));
    for (size_t index = 0; index + 1 < size; index++)
        klee_assume((name[index] != '.') | (name[index + 1] != '.'));
    name[size - 1] = 0;
}

static void describe(const char *name) {
    struct stat status;
    if (stat(name, &status) < 0)
        printf("error %d\n", errno);
    else
        printf("%ld\n", S_ISDIR(status.st_mode) ? -1 : (long)status.st_size);
}

int main(void) {
    char created[4], sought[6], top[] = "symbolic_file_names.XXXXXX";
    make_name(created, sizeof created, "created");
    make_name(sought, sizeof sought, "sought");
    if (!mkdtemp(top) || chdir(top) || mkdir("d", 0700) || symlink("d", "l"))
        return 1;
    int descriptor = open(created, O_WRONLY | O_CREAT | O_EXCL, 0600);
    if (descriptor < 0) {
        printf("error %d\n", errno);
    } else {
        ASSERT_UNFORKED(created[0]);
        klee_assert(write(descriptor, "abc", 3) == 3);
        describe(sought);
        klee_assert(unlink(created) == 0);
    }
    return unlink("l") || rmdir("d") || chdir("..") || rmdir(top);
}
