/* Symbolic patterns on symbolic subjects. Each test's replay compares the outcome with glibc's. */
#define _GNU_SOURCE
#include <klee/klee.h>
#include <regex.h>
#include <stdio.h>

static void search(const char *pattern, const char *text) {
    regex_t regex;
    regmatch_t spans[2] = {{0}};
    int status = regcomp(&regex, pattern, REG_EXTENDED | REG_NEWLINE);
    if (status == 0) {
        status = regexec(&regex, text, 2, spans, 0);
        regfree(&regex);
    }
    printf("%d %d %d %d %d\n", status, spans[0].rm_so, spans[0].rm_eo, spans[1].rm_so, spans[1].rm_eo);
}

int main(void) {
    char pattern[3], text[4];
    klee_make_symbolic(pattern, sizeof pattern, "pattern");
    klee_make_symbolic(text, sizeof text, "text");
    pattern[2] = text[3] = 0;
    if (klee_range(0, 2, "symbolic_pattern"))
        search(pattern, text + 2);
    else
        search("([a-c]+|x)[[:digit:]]?$", text);
    return 0;
}
