/* Regular expressions: generated patterns in each syntax, on generated subjects. */
#define _GNU_SOURCE
#include <ctype.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "generate.h"

/* Mostly invalid, for the parser. */
static void any_tokens(char *pattern) {
    static const char *const tokens[] = {
        "a",  "b",  "B",  "1",  "2", ",", "*", "+", "?", "\\+", "\\?", "(",   ")",   "\\(", "\\)", "|", "\\|", "{",
        "}",  "\\{", "\\}", "[", "[", "]", "]", "^", "$", "-",   ".",   "\\",  "[:",  ":]",  "[.a.]", "[=b=]",
        "[:upper:]", "\\1", "\\w", "\\S", "\\a", "\n", "{1,2}", "\\{2\\}", "[..]", "{,1}", "{99999}"};
    *pattern = 0;
    for (unsigned count = below(7); count > 0; count--)
        strcat(pattern, PICK(tokens));
}

static void append_sequence(char *pattern, int depth) {
    static const char *const atoms[] = {"a", "a", "b", "b", ".", "[ab]", "[^a]", "\\w", " "};
    static const char *const repeats[] = {"", "", "", "*", "*", "+", "?", "{2}", "{0,2}", "{1,}"};
    for (unsigned count = 1 + below(3); count > 0; count--) {
        if (depth > 0 && below(3) == 0) {
            append_sequence(strcat(pattern, "("), depth - 1);
            if (below(2))
                append_sequence(strcat(pattern, "|"), depth - 1);
            strcat(pattern, ")");
        } else {
            strcat(pattern, PICK(atoms));
        }
        strcat(pattern, PICK(repeats));
    }
}

static void any_extended(char *pattern) {
    static const char *const anchors[] = {"", "", "", "", "", "", "^", "$", "\\<", "\\>", "\\b", "\\`", "\\'"};
    static const char *const references[] = {
        "(.)\\1", "(a*)b\\1", "(a|ab)b?\\1", "(.+) \\1", "(a)?b\\1", "(.)(.)\\2\\1"};
    strcpy(pattern, PICK(anchors));
    if (below(8))
        append_sequence(pattern, 1);
    else
        strcat(pattern, PICK(references));
    strcat(pattern, PICK(anchors));
}

static void use_posix(const char *pattern, int flags) {
    regex_t regex;
    char text[64];
    int status = regcomp(&regex, pattern, flags);
    printf("%d %zu ", status, regerror(status, &regex, text, 20));
    printf("%s", text);
    if (status)
        return;
    for (int round = 0; round < 3; round++) {
        regmatch_t spans[4] = {{0}};
        any_text(text, 6, flags & REG_NEWLINE ? "aaabbB \n" : "aaabbB 1");
        size_t count = below(5);
        printf(" <%s> %d", text, regexec(&regex, text, count, spans, below(4)));
        for (size_t index = 0; index < count && (index == 0 || spans[0].rm_eo); index++)
            printf("(%d,%d)", spans[index].rm_so, spans[index].rm_eo);
    }
    regfree(&regex);
}

static void use_gnu(const char *pattern, reg_syntax_t syntax) {
    struct re_pattern_buffer regex = {.fastmap = malloc(256)};
    struct re_registers registers = {0};
    if (below(4) == 0) {
        regex.translate = malloc(256);
        for (int byte = 0; byte < 256; byte++)
            regex.translate[byte] = toupper(byte);
    }
    re_set_syntax(syntax);
    const char *message = re_compile_pattern(pattern, strlen(pattern), &regex);
    printf("%lx %s", syntax, message ? message : "valid");
    for (int round = 0; !message && round < 3; round++) {
        char text[8];
        int length = strlen(any_text(text, 6, "aaabbB \n")), start = below(length + 2);
        int range = (int)below(12) - 4;
        printf(" <%s> %d+%d %d", text, start, range, re_match(&regex, text, length, start, NULL));
        int found = re_search(&regex, text, length, start, range, &registers);
        printf(" %d", found);
        for (unsigned index = 0; found >= 0 && index < registers.num_regs; index++)
            printf("(%d,%d)", registers.start[index], registers.end[index]);
    }
    if (!message && below(8) == 0 && !strpbrk(pattern, ".^$\\") && re_compile_fastmap(&regex) == 0)
        printf(" map %d%d%d", regex.fastmap['a'], regex.fastmap['B'], regex.can_be_null);
    free(registers.start);
    free(registers.end);
    regfree(&regex);
}

int main(void) {
    static const reg_syntax_t syntaxes[] = {
        RE_SYNTAX_EMACS, RE_SYNTAX_AWK, RE_SYNTAX_GNU_AWK, RE_SYNTAX_GREP, RE_SYNTAX_EGREP,
        RE_SYNTAX_POSIX_BASIC & ~RE_CONTEXT_INVALID_DUP & ~RE_NO_EMPTY_RANGES,
        RE_SYNTAX_POSIX_MINIMAL_BASIC, RE_SYNTAX_POSIX_MINIMAL_EXTENDED};
    for (int round = 0; round < 1200 * SCALE; round++) {
        char pattern[2048];
        int valid = round & 1;
        (valid ? any_extended : any_tokens)(pattern);
        printf("/%s/ ", pattern);
        if (round & 2)
            use_posix(pattern, below(16) | valid * REG_EXTENDED);
        else
            use_gnu(pattern, valid ? RE_SYNTAX_POSIX_EXTENDED : PICK(syntaxes));
        puts("");
    }
    return 0;
}
