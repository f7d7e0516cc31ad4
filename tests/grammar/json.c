/* JSON in ASCII, from a file. The lexer stores its kind through a pointer, and returns whether it found one. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum kind { FINISHED, OPEN_LIST, CLOSE_LIST, OPEN_MAP, CLOSE_MAP, COMMA, COLON, TEXT, NUMERAL, WORD };

struct reader {
    const char *at;
    int line;
    enum kind kind;
};

static int digits(struct reader *reader) {
    const char *start = reader->at;
    while (isdigit((unsigned char)*reader->at))
        reader->at++;
    return reader->at > start;
}

static int numeral(struct reader *reader) {
    if (*reader->at == '-')
        reader->at++;
    if (*reader->at == '0')
        reader->at++;
    else if (!digits(reader))
        return 0;
    if (*reader->at == '.' && (reader->at++, !digits(reader)))
        return 0;
    if (*reader->at != 'e' && *reader->at != 'E')
        return 1;
    if (*++reader->at == '+' || *reader->at == '-')
        reader->at++;
    return digits(reader);
}

static int text(struct reader *reader) {
    for (reader->at++; *reader->at != '"'; reader->at++) {
        if (*reader->at < ' ')
            return 0;
        if (*reader->at != '\\')
            continue;
        if (*++reader->at == 'u') {
            for (int count = 0; count < 4; count++)
                if (!isxdigit((unsigned char)*++reader->at))
                    return 0;
        } else if (!*reader->at || !strchr("\"\\/bfnrt", *reader->at)) {
            return 0;
        }
    }
    reader->at++;
    return 1;
}

static int scan(struct reader *reader) {
    static const char marks[] = "[]{},:", *const words[] = {"true", "false", "null"};
    while (*reader->at == ' ' || *reader->at == '\t' || *reader->at == '\r' || *reader->at == '\n')
        reader->line += *reader->at++ == '\n';
    if (!*reader->at)
        return reader->kind = FINISHED, 1;
    for (int index = 0; marks[index]; index++)
        if (*reader->at == marks[index])
            return reader->at++, reader->kind = OPEN_LIST + index, 1;
    for (int index = 0; index < 3; index++)
        if (!strncmp(reader->at, words[index], strlen(words[index])))
            return reader->at += strlen(words[index]), reader->kind = WORD, 1;
    if (*reader->at == '"')
        return text(reader) && (reader->kind = TEXT, 1);
    return numeral(reader) && (reader->kind = NUMERAL, 1);
}

static int take(struct reader *reader, enum kind kind) {
    return reader->kind == kind && scan(reader);
}

static int value(struct reader *reader);

static int member(struct reader *reader) {
    return take(reader, TEXT) && take(reader, COLON) && value(reader);
}

static int items(struct reader *reader, int (*item)(struct reader *), enum kind closer) {
    if (reader->kind != closer) {
        if (!item(reader))
            return 0;
        while (reader->kind == COMMA)
            if (!scan(reader) || !item(reader))
                return 0;
    }
    return take(reader, closer);
}

static int value(struct reader *reader) {
    switch (reader->kind) {
    case OPEN_LIST:
        return scan(reader) && items(reader, value, CLOSE_LIST);
    case OPEN_MAP:
        return scan(reader) && items(reader, member, CLOSE_MAP);
    case TEXT:
    case NUMERAL:
    case WORD:
        return scan(reader);
    default:
        return 0;
    }
}

int main(int count, char **arguments) {
    static char buffer[1 << 14];
    FILE *file = count > 1 ? fopen(arguments[1], "r") : stdin;
    if (!file || fread(buffer, 1, sizeof buffer - 1, file) == 0)
        return 2;
    struct reader reader = {buffer, 1, FINISHED};
    return !(scan(&reader) && value(&reader) && reader.kind == FINISHED);
}
