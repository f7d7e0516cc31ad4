/* Arithmetic by precedence climbing. All tokens are read before the parser starts. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

enum { LAST = 256, NUMBER, VARIABLE, POWER, MOST_TOKENS = 4096 };

struct token {
    unsigned value;
    short kind;
};

static struct token tokens[MOST_TOKENS], *next = tokens;

static struct token read_token(void) {
    int byte;
    struct token token = {0, LAST};
    while ((byte = getchar()) == ' ' || byte == '\n') {
    }
    if (byte == EOF)
        return token;
    if (isdigit(byte))
        for (token.kind = NUMBER; isdigit(byte); byte = getchar())
            token.value = 10 * token.value + (unsigned)(byte - '0');
    else if (islower(byte))
        for (token.kind = VARIABLE; islower(byte) || isdigit(byte);)
            byte = getchar();
    else if (token.kind = (short)byte, (byte = getchar()) == '*' && token.kind == '*')
        return (struct token){0, POWER};
    ungetc(byte, stdin);
    return token;
}

static void expression(int least);

static void expect(int kind) {
    if (next++->kind != kind)
        exit(1);
}

static void operand(void) {
    if (next->kind == '-') {
        next++;
        operand();
    } else if (next->kind == '(') {
        next++;
        expression(1);
        expect(')');
    } else if (next->kind == VARIABLE) {
        if ((++next)->kind != '(')
            return;
        do {
            next++;
            expression(1);
        } while (next->kind == ',');
        expect(')');
    } else {
        expect(NUMBER);
    }
}

static int precedence(int kind) {
    if (kind == '+' || kind == '-')
        return 1;
    if (kind == '*' || kind == '/')
        return 2;
    return kind == POWER ? 3 : 0;
}

static void expression(int least) {
    operand();
    for (int level; (level = precedence(next->kind)) >= least;) {
        next++;
        expression(level + 1);
    }
}

int main(void) {
    for (int count = 0; (tokens[count] = read_token()).kind != LAST;)
        if (++count == MOST_TOKENS)
            return 2;
    expression(1);
    expect(LAST);
    return 0;
}
