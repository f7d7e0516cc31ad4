/* Functions on names: wildcards, paths, versions, encodings and signals. */
#define _GNU_SOURCE
#include <errno.h>
#include <fnmatch.h>
#include <iconv.h>
#include <stdio.h>
#include <string.h>

#include "generate.h"

char *dirname(char *path);
char *__xpg_basename(char *path);

static void wildcards(void) {
    static const char *const tokens[] = {
        "a", "b", "B", "*", "*", "?", ".", "/", "\\", "[ab]", "[!a]", "[a-c]",
        "]", "!", "[^.]", "[]a]", "[a-]", "[b", "-", "[[:upper:]]", "[\\]]"};
    char pattern[64] = "", name[8];
    for (unsigned count = below(5); count > 0; count--)
        strcat(pattern, PICK(tokens));
    if (strstr(pattern, "-["))
        return;
    int flags = below(32);
    printf("%s %d", pattern, flags);
    for (int round = 0; round < 6; round++) {
        any_text(name, 3, "aabbB./[]");
        printf(" %s %d", name, fnmatch(pattern, name, flags));
    }
    puts("");
}

static void paths(void) {
    char path[8], first[8], second[8];
    any_text(path, 6, "//a.");
    printf("%s: %s %s %s\n", path, basename(path), __xpg_basename(strcpy(first, path)),
           dirname(strcpy(second, path)));
}

static void versions(void) {
    char left[8], right[8];
    any_text(left, 5, "00019a."), any_text(right, 5, "00019a.");
    int order = strverscmp(left, right);
    printf("%s %s %d\n", left, right, (order > 0) - (order < 0));
}

static void encodings(void) {
    static const char *const names[] = {"ASCII", "ISO-8859-1", "UTF-8", "utf8", "ANSI_X3.4-1968"};
    const char *from = PICK(names), *to = PICK(names);
    char input[8], output[16] = "", *target = output;
    char *source = any_text(input, 5, "ab\x80\xa9\xa9\xc3\xc3\xe2\xed\xf0\xc0");
    size_t left = strlen(input), room = below(8);
    iconv_t converter = iconv_open(to, from);
    errno = 0;
    long result = iconv(converter, &source, &left, &target, &room);
    printf("%s %s %s: %ld %d %zu %zu %s\n", from, to, input, result, errno, left, room, output);
    iconv_close(converter);
}

int main(void) {
    for (int round = 0; round < 500 * SCALE; round++) {
        wildcards();
        paths();
        versions();
        encodings();
    }
    for (int signal = -1; signal < 67; signal++)
        puts(strsignal(signal));
    return 0;
}
