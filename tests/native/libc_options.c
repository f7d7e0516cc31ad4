/* The `getopt` family on generated command lines, with its messages. */
#define _GNU_SOURCE
#include <err.h>
#include <errno.h>
#include <error.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

#include "generate.h"

static int flag;
static const struct option options[] = {
    {"all", no_argument, 0, 'a'},         {"almost", no_argument, 0, 'A'},
    {"color", optional_argument, 0, 300}, {"colour", optional_argument, 0, 300},
    {"col", required_argument, 0, 301},   {"count", required_argument, 0, 'c'},
    {"brief", no_argument, &flag, 7},     {"b", no_argument, 0, 'b'},
    {0}};

static char *words[] = {"-a",     "-ab",      "-abc",   "-cx",    "-c",      "-d",      "-dy",     "-x",
                        "-:",     "-;",       "-",      "--",     "",        "one",     "two",     "--all",
                        "--al",   "--alm",    "--all=", "--colo", "--col",   "--col=3", "--co",    "--colo=x",
                        "--b",    "--br",     "--=",    "--no=1", "---",     "-all",    "-al",     "-colo",
                        "-count", "-W",       "-Wall",  "-Wco",   "count=4", "-\351",   "--count", "-a-"};

static void parse_one_line(void) {
    static const char *const letters[] = {"abc:d::", "+abc:d::", "-abc:d::", ":abc:W;", "+:ac:", "abW;", ""};
    char *line[8] = {"tool"};
    int count = 1 + below(7), kind = below(3);
    for (int index = 1; index < count; index++)
        line[index] = PICK(words);
    const char *chosen = PICK(letters);
    if (below(8))
        unsetenv("POSIXLY_CORRECT");
    else
        setenv("POSIXLY_CORRECT", "", 1);
    opterr = below(8) != 0;
    optind = flag = 0;
    for (int code = 0; code != -1;) {
        int index = -1;
        code = kind ? (kind == 1 ? getopt_long : getopt_long_only)(count, line, chosen, options, &index)
                    : getopt(count, line, chosen);
        printf("%d %d %d %d %d %s\n", code, optind, optopt, index, flag, optarg ? optarg : "none");
    }
    for (int index = 1; index < count; index++)
        printf("[%s]", line[index]);
    puts("");
}

static void report_errors(void) {
    extern char *__progname;
    program_invocation_name = "bin/tool";
    __progname = "tool";
    puts(program_invocation_short_name);
    error(0, 0, "plain %d", 1);
    error(0, ENOENT, "with %s", "cause");
    for (int round = 0; round < 20; round++) {
        error_one_per_line = below(2);
        const char *file = below(4) ? "file" : NULL;
        error_at_line(0, round % 3, file, below(2), "round %d", round);
    }
    errno = EDOM;
    warn("warn %d", 2);
    warn(NULL);
    warnx("warnx %d", 3);
    warnx(NULL);
    errx(5, "%u messages", error_message_count);
}

int main(void) {
    stderr = stdout;
    for (int round = 0; round < 600 * SCALE; round++)
        parse_one_line();
    report_errors();
}
