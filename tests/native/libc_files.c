/* Streams and descriptors on files that the program makes, and removes again. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "generate.h"
#include "show.h"

static void random_step(FILE *file) {
    char text[12] = "", *line = NULL;
    size_t capacity = 0;
    int step = below(7), byte;
    printf("%d ", step);
    switch (step) {
    case 0:
        /* C asks for a seek between reading and writing. */
        fseek(file, 0, SEEK_CUR);
        fprintf(file, "%s", any_text(text, 11, "abc\n"));
        fseek(file, 0, SEEK_CUR);
        break;
    case 1:
        printf("%d", fseek(file, below(40), SEEK_SET));
        break;
    case 2:
        printf("%s", fgets(text, 1 + below(11), file) ? text : "none");
        break;
    case 3:
        printf("%zu", fread(text, 2, below(5), file));
        break;
    case 4:
        byte = fgetc(file);
        printf("%d", ungetc(byte, file));
        break;
    case 5:
        printf("%zd", getline(&line, &capacity, file));
        free(line);
        break;
    default:
        printf("%d", getc_unlocked(file));
    }
    printf(" %ld %d %d\n", ftell(file), feof(file), ferror_unlocked(file));
}

static void named_files(void) {
    const char *first = "libc_files.first", *second = "./libc_files.second";
    char text[16] = "";
    SHOW(fopen(first, "r") ? 0 : -1);
    SHOW(fopen("libc_files.missing/file", "w") ? 0 : -1);
    SHOW(fopen(first, "q") ? 0 : -1);
    FILE *file = fopen(first, "w");
    SHOW(fputs("one\n", file) >= 0);
    SHOW(fgetc(file));
    SHOW(ferror(file));
    SHOW(fopen(first, "wx") ? 0 : -1);
    file = freopen(first, "a+", file);
    SHOW(fprintf(file, "two\n"));
    rewind(file);
    SHOW(fread(text, 1, 15, file));
    SHOW(fclose(file));
    SHOW(rename(first, second));
    SHOW(access(first, F_OK));

    int descriptor = open(second + 2, O_RDONLY), copy = dup(descriptor);
    SHOW(remove(second));
    SHOW(unlink(second));
    SHOW(write(descriptor, "x", 1));
    SHOW(lseek(descriptor, -4, SEEK_END));
    SHOW(lseek(descriptor, -9, SEEK_CUR));
    SHOW(read(copy, text, 2));
    SHOW(close(copy));
    SHOW(close(copy));
    file = fdopen(descriptor, "r");
    SHOW(fputc('x', file));
    SHOW(fgetc(file));
    SHOW(ungetc('p', file));
    SHOW(ungetc('q', file));
    SHOW(fread(text + 8, 1, 7, file));
    puts(text);
    fclose(file);

    /* A stream that is never closed is not a leak. */
    file = fopen("/dev/null", "w+");
    SHOW(fprintf(file, "%d", 123));
}

int main(void) {
    for (int round = 0; round < 20 * SCALE; round++) {
        FILE *file = tmpfile();
        for (int step = 0; step < 40; step++)
            random_step(file);
        fclose(file);
    }
    named_files();
    return 0;
}
