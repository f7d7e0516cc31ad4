/* The `getopt` family. It forks once for each result that its caller can tell apart, and the option's
 * code, `optind` and `optarg` are concrete on every path. */
#include "options.h"

#include "format.h"

char *optarg;
int optind = 1, opterr = 1, optopt = '?';

enum ordering { NOT_STARTED, PERMUTE, STOP_AT_OPERAND, RETURN_OPERANDS };
enum long_syntax { TWO_DASHES, ONE_OR_TWO_DASHES };
enum { NO_MORE_OPTIONS = -1, OPERAND = 1 };

struct call {
    int count;
    char **words;
    /* Without its leading `+` or `-`. */
    const char *letters;
    const struct option *options;
    int *option_index;
    enum long_syntax syntax;
};

static enum ordering ordering;
/* The next letter of a word such as `-abc`, or null between words. */
static char *cluster;
/* The operands that were passed over, and are yet to be moved behind the options. */
static int operands_start, operands_end;
static int faulty_option;

#define COMPLAIN(call, message, ...)                                                \
    do {                                                                            \
        if (opterr && (call)->letters[0] != ':')                                    \
            format_to_stream(stderr, "%s: " message, (call)->words[0], __VA_ARGS__); \
    } while (0)

static int missing_argument_code(const struct call *call) {
    return call->letters[0] == ':' ? ':' : '?';
}

static int has_letter(const char *letters, char wanted) {
    int found = wanted == 0;
    for (; *letters; letters++)
        found |= *letters == wanted;
    return found;
}

/* Whether `text` has an `=`. Its name is known to be a prefix of `name`. */
static int has_value(const char *text, const char *name) {
    int found = 0, same = 1;
    for (size_t index = 0;; index++) {
        int byte = load_if(same, text + index);
        found |= byte == '=';
        if (!name[index])
            return found;
        same &= byte == (unsigned char)name[index];
    }
}

static int take_long_option(const struct call *call, int index, char *text, const char *dashes) {
    const struct option *option = call->options + index;
    if (has_value(text, option->name)) {
        if (option->argument_need == NO_ARGUMENT) {
            COMPLAIN(call, "option '%s%s' doesn't allow an argument\n", dashes, option->name);
            faulty_option = option->value;
            return '?';
        }
        while (*text != '=')
            text++;
        optarg = text + 1;
    } else if (option->argument_need == REQUIRED_ARGUMENT) {
        if (optind >= call->count) {
            COMPLAIN(call, "option '%s%s' requires an argument\n", dashes, option->name);
            faulty_option = option->value;
            return missing_argument_code(call);
        }
        optarg = call->words[optind++];
    }
    if (call->option_index)
        *call->option_index = index;
    if (!option->flag)
        return option->value;
    *option->flag = option->value;
    return 0;
}

/* Returns `NO_MORE_OPTIONS` if the word is to be read as short options instead. */
static int read_long_option(const struct call *call, char *text, const char *dashes,
                            enum synonyms synonyms) {
    int index = find_long_option(call->options, text, synonyms);
    if (index == UNKNOWN_OPTION && !dashes[1] && has_letter(call->letters, *text))
        return NO_MORE_OPTIONS;
    optind++;
    if (index >= 0)
        return take_long_option(call, index, text, dashes);
    if (index == UNKNOWN_OPTION) {
        COMPLAIN(call, "unrecognized option '%s%s'\n", dashes, text);
    } else if (opterr && call->letters[0] != ':') {
        COMPLAIN(call, "option '%s%s' is ambiguous; possibilities:", dashes, text);
        list_possibilities(call->options, text, synonyms, dashes);
        stream_write(stderr, "\n", 1);
    }
    faulty_option = 0;
    return '?';
}

/* Where `letter` is among the options, or null. */
static const char *find_letter(const char *letters, char letter) {
    if (is_symbolic_int(letter)) {
        int known = 0;
        for (const char *cursor = letters; *cursor; cursor++)
            if (*cursor != ':' && *cursor != ';')
                known |= *cursor == letter;
        if (!known)
            return NULL;
        letter = fork_on_value((unsigned char)letter, 0, 255);
    }
    if (letter == ':' || letter == ';')
        return NULL;
    for (; *letters; letters++)
        if (*letters == letter)
            return letters;
    return NULL;
}

static int read_short_option(const struct call *call) {
    char typed = *cluster, *rest = cluster + 1;
    const char *entry = find_letter(call->letters, typed);
    if (!*rest) {
        rest = NULL;
        optind++;
    }
    cluster = rest;
    if (!entry) {
        COMPLAIN(call, "invalid option -- '%c'\n", typed);
        faulty_option = typed;
        return '?';
    }
    int introduces_long = entry[0] == 'W' && entry[1] == ';' && call->options;
    if (entry[1] != ':' && !introduces_long)
        return *entry;
    cluster = NULL;
    if (!rest) {
        if (!introduces_long && entry[2] == ':')
            return *entry;
        if (optind == call->count) {
            COMPLAIN(call, "option requires an argument -- '%c'\n", *entry);
            faulty_option = *entry;
            return missing_argument_code(call);
        }
        rest = call->words[optind];
    }
    if (introduces_long)
        return read_long_option(call, rest, "-W ", SYNONYMS_AGREE);
    optarg = rest;
    optind++;
    return *entry;
}

static void reverse(char **words, int start, int end) {
    for (end--; start < end; start++, end--) {
        char *word = words[start];
        words[start] = words[end];
        words[end] = word;
    }
}

static void move_operands_behind_options(char **words) {
    if (operands_start != operands_end && operands_end != optind) {
        reverse(words, operands_start, operands_end);
        reverse(words, operands_end, optind);
        reverse(words, operands_start, optind);
    }
    operands_start += optind - operands_end;
    operands_end = optind;
}

static int is_operand(const char *word) {
    int dash = word[0] == '-';
    return (dash == 0) | (load_if(dash, word + 1) == 0);
}

static int finish(void) {
    if (operands_start != operands_end)
        optind = operands_start;
    return NO_MORE_OPTIONS;
}

static int read_word(const struct call *call) {
    if (operands_end > optind)
        operands_end = optind;
    if (operands_start > optind)
        operands_start = optind;
    if (ordering == PERMUTE) {
        move_operands_behind_options(call->words);
        while (optind < call->count && is_operand(call->words[optind]))
            optind++;
        operands_end = optind;
    }
    if (optind == call->count)
        return finish();
    char *word = call->words[optind];
    if (ordering != PERMUTE && is_operand(word)) {
        if (ordering == STOP_AT_OPERAND)
            return NO_MORE_OPTIONS;
        optarg = word;
        optind++;
        return OPERAND;
    }
    if ((word[1] == '-') & (word[2] == 0)) {
        optind++;
        move_operands_behind_options(call->words);
        optind = operands_end = call->count;
        return finish();
    }
    if (call->options) {
        enum synonyms synonyms = call->syntax == TWO_DASHES ? SYNONYMS_AGREE : SYNONYMS_CLASH;
        if (word[1] == '-')
            return read_long_option(call, word + 2, "--", synonyms);
        if (call->syntax == ONE_OR_TWO_DASHES && (word[2] != 0) | !has_letter(call->letters, word[1])) {
            int code = read_long_option(call, word + 1, "-", synonyms);
            if (code != NO_MORE_OPTIONS)
                return code;
        }
    }
    cluster = word + 1;
    return read_short_option(call);
}

static int next_option(struct call call, enum ordering usual) {
    if (call.count < 1)
        return NO_MORE_OPTIONS;
    char mode = call.letters[0];
    call.letters += mode == '+' || mode == '-';
    if (optind == 0 || ordering == NOT_STARTED) {
        optind += optind == 0;
        operands_start = operands_end = optind;
        cluster = NULL;
        if (mode == '-')
            ordering = RETURN_OPERANDS;
        else
            ordering = mode == '+' || environment_value("POSIXLY_CORRECT") ? STOP_AT_OPERAND : usual;
    }
    optarg = NULL;
    int code = cluster && *cluster ? read_short_option(&call) : read_word(&call);
    optopt = faulty_option;
    return code;
}

int getopt(int count, char **words, const char *letters) {
    return next_option((struct call){count, words, letters}, PERMUTE);
}

/* What <unistd.h> calls `getopt` when only POSIX is asked for. */
int __posix_getopt(int count, char **words, const char *letters) {
    return next_option((struct call){count, words, letters}, STOP_AT_OPERAND);
}

int getopt_long(int count, char **words, const char *letters, const struct option *options, int *index) {
    return next_option((struct call){count, words, letters, options, index, TWO_DASHES}, PERMUTE);
}

int getopt_long_only(int count, char **words, const char *letters, const struct option *options,
                     int *index) {
    return next_option((struct call){count, words, letters, options, index, ONE_OR_TWO_DASHES}, PERMUTE);
}
