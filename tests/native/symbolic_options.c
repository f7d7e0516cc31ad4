/* `getopt_long` on a symbolic word gives concrete results, and the same as glibc's for each test. */
#include <getopt.h>
#include <klee/klee.h>
#include <stdio.h>

int main(void) {
    static const struct option options[] = {
        {"all", no_argument, 0, 'a'},         {"almost", no_argument, 0, 'A'},
        {"color", optional_argument, 0, 300}, {"colour", optional_argument, 0, 300},
        {"col", required_argument, 0, 301},   {"width", required_argument, 0, 'w'},
        {"help", no_argument, 0, 302},        {0}};
    char word[11], *line[] = {"tool", word, NULL};
    klee_make_symbolic(word, sizeof word, "word");
    word[10] = 0;
    stderr = stdout;

    int code = getopt_long(2, line, "abw:", options, NULL);
    klee_assert(!klee_is_symbolic(code) && !klee_is_symbolic(optind));
    klee_assert(!optarg || !klee_is_symbolic(optarg - word));
    printf("%d %d %d %s\n", code, optind, optopt, optarg ? optarg : "none");
    return 0;
}
