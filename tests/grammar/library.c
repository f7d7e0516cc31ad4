/* Runs one call, as in `text.show("a", 1)`. Its names are known only by their hashes, which no solver inverts. */
#include <ctype.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { NAME = 256, NUMBER, STRING, LONGEST = 16, MOST_ARGUMENTS = 4 };

struct value {
    int kind, length;
    char text[LONGEST + 1];
};

struct entry {
    const char *name;
    void (*function)(void);
    struct entry *members;
    uint64_t hash;
};

static struct value last, arguments[MOST_ARGUMENTS];
static int token, count;

static int take(int byte) {
    if (last.length == LONGEST || byte == EOF)
        exit(1);
    last.text[last.length++] = (char)byte;
    return getchar();
}

static int next_token(void) {
    int byte;
    while ((byte = getchar()) == ' ') {}
    last = (struct value){0};
    if (byte == '"') {
        for (byte = getchar(); byte != '"';)
            byte = take(byte);
        return last.kind = STRING;
    }
    if (!isalnum(byte))
        return byte;
    last.kind = isdigit(byte) ? NUMBER : NAME;
    while (last.kind == NAME ? isalpha(byte) : isdigit(byte))
        byte = take(byte);
    ungetc(byte, stdin);
    return last.kind;
}

static void greet(void) { puts("hello"); }
static void part(void) { puts("bye"); }
static void tally(void) { printf("%d\n", count); }

static void show(void) {
    const char *format = arguments[0].text;
    if (count == 2 && arguments[0].kind == STRING && arguments[1].kind == NUMBER && format[0] == '%') {
        puts("a directive");
        if (format[1] == 'Q')
            abort();
    }
}

static struct entry members[] = {{.name = "show", .function = show}, {0}};
static struct entry globals[] = {
    {.name = "greet", .function = greet},
    {.name = "part", .function = part},
    {.name = "tally", .function = tally},
    {.name = "text", .members = members},
    {0},
};

static uint64_t hash_of(const char *name) {
    uint64_t hash = 1;
    for (int round = 0; round < 4; round++)
        for (const char *letter = name; *letter; letter++)
            hash = (hash ^ hash >> 29 ^ (uint64_t)*letter) * (hash | 0x9e3779b97f4a7c15u);
    return hash;
}

static void accept(int kind) {
    if (token != kind)
        exit(1);
    token = next_token();
}

static struct entry *look_up(struct entry *scope) {
    uint64_t hash = hash_of(last.text);
    accept(NAME);
    while (scope && scope->name && scope->hash != hash)
        scope++;
    return scope;
}

int main(void) {
    for (struct entry *entry = globals; entry->name; entry++)
        entry->hash = hash_of(entry->name);
    members[0].hash = hash_of(members[0].name);
    token = next_token();
    struct entry *callee = look_up(globals);
    if (token == '.') {
        accept('.');
        callee = look_up(callee->members);
    }
    accept('(');
    while (token != ')' && count < MOST_ARGUMENTS) {
        if (count > 0)
            accept(',');
        arguments[count++] = last;
        accept(token == NUMBER ? NUMBER : STRING);
    }
    accept(')');
    if (token != EOF)
        return 1;
    if (callee && callee->function)
        callee->function();
    return 0;
}
