/* The names under which glibc offers `argv[0]`. */
#include "libc.h"

char *program_invocation_name = "", *program_invocation_short_name = "";
extern char *__progname_full __attribute__((alias("program_invocation_name")));
extern char *__progname __attribute__((alias("program_invocation_short_name")));

void name_program(char *name) {
    if (!name)
        return;
    program_invocation_name = program_invocation_short_name = name;
    while (*name)
        if (*name++ == '/')
            program_invocation_short_name = name;
}
