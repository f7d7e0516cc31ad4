/* <string.h>, <strings.h> and <ctype.h>. Each string has a block of its exact size, so that reading
 * one byte too many is a bug. */
#define _GNU_SOURCE
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "generate.h"

static int sign(int value) {
    return (value > 0) - (value < 0);
}

static int offset(const void *found, const char *text) {
    return found ? (const char *)found - text : -1;
}

static void search(const char *left, const char *right, size_t limit) {
    size_t length = strlen(left), common = strnlen(right, length);
    printf("[%s] [%s] %zu: %zu %zu", left, right, limit, length, strnlen(left, limit));
    printf(" %d %d %d %d %d %d", sign(strcmp(left, right)), sign(strncmp(left, right, limit)),
           sign(strcasecmp(left, right)), sign(strncasecmp(left, right, limit)),
           sign(memcmp(left, right, common)), sign(strcoll(left, right)));
    printf(" %d %d %d %d %d", offset(strchr(left, *right), left), offset(strrchr(left, *right), left),
           offset(strchrnul(left, *right), left), offset(memchr(left, *right, length), left),
           offset(memrchr(left, *right, length), left));
    printf(" %zu %zu %d %d %d %d\n", strspn(left, right), strcspn(left, right),
           offset(strpbrk(left, right), left), offset(strstr(left, right), left),
           offset(strcasestr(left, right), left), offset(memmem(left, length, right, common), left));
}

static void dump(char *block, int result) {
    for (int index = 0; index < 13; index++)
        putchar(block[index] ? block[index] : '0');
    printf(":%d ", result);
    memset(block, '.', 13);
}

static void copy(const char *left, const char *right, size_t limit) {
    char block[13];
    memset(block, '.', sizeof block);
    dump(block, offset(stpcpy(block, left), block));
    dump(block, offset(strncpy(block, left, limit), block));
    dump(block, offset(stpncpy(block, left, limit), block));
    dump(block, offset(strcat(strcpy(block, left), right), block));
    dump(block, offset(strncat(strcpy(block, left), right, limit), block));
    dump(block, offset(memccpy(block, left, *right, strlen(left)), block));
    char *prefix = strndup(left, limit), *rest = strcpy(block, left);
    printf("[%s]", prefix);
    free(prefix);
    for (char *token; (token = strsep(&rest, right));)
        printf(" <%s>", token);
    for (char *token = strtok(strcpy(block, left), right); token; token = strtok(NULL, right))
        printf(" (%s)", token);
    putchar('\n');
}

static void classes(void) {
    static int (*const functions[])(int) = {isalnum, isalpha, isblank, iscntrl, isdigit, isgraph, islower,
                                            isprint, ispunct, isspace, isupper, isxdigit};
    for (int c = -128; c < 256; c++) {
        printf("%d ", c);
        for (size_t index = 0; index < COUNT_OF(functions); index++)
            putchar(functions[index](c) ? 'y' : 'n');
        printf(" %x %d %d %d %d\n",
               isalnum(c) | isalpha(c) | isblank(c) | iscntrl(c) | isdigit(c) | isgraph(c) | islower(c) |
                   isprint(c) | ispunct(c) | isspace(c) | isupper(c) | isxdigit(c),
               toupper(c), tolower(c), (toupper)(c), (tolower)(c));
    }
}

int main(void) {
    char text[9];
    for (int round = 0; round < 250 * SCALE; round++) {
        char *left = strdup(any_text(text, 8, "aabA\xe9")), *right = strdup(any_text(text, 3, "aabB\xe9"));
        size_t limit = below(10);
        search(left, right, limit);
        copy(left, right, limit);
        free(left);
        free(right);
    }
    classes();
    for (int error = -1; error < 134; error++)
        puts(strerror(error));
    return 0;
}
