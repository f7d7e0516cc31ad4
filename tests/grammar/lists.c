/* S-expressions, with no lexer, behind a fuzzer's entry point. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct cursor {
    const uint8_t *at, *end;
};

static int peek(const struct cursor *cursor) {
    return cursor->at < cursor->end ? *cursor->at : -1;
}

static int run_of(struct cursor *cursor, int first, int last) {
    const uint8_t *start = cursor->at;
    while (peek(cursor) >= first && peek(cursor) <= last)
        cursor->at++;
    return cursor->at > start;
}

static int datum(struct cursor *cursor);

static int list(struct cursor *cursor) {
    cursor->at++;
    if (peek(cursor) != ')') {
        do {
            if (!datum(cursor))
                return 0;
        } while (run_of(cursor, ' ', ' '));
    }
    return peek(cursor) == ')' && cursor->at++;
}

static int datum(struct cursor *cursor) {
    if (peek(cursor) == '\'')
        return cursor->at++, datum(cursor);
    if (peek(cursor) == '(')
        return list(cursor);
    if (cursor->end - cursor->at >= 4 && !memcmp(cursor->at, "#nil", 4))
        return cursor->at += 4, 1;
    return run_of(cursor, 'a', 'z') || run_of(cursor, '0', '9');
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct cursor cursor = {data, data + size};
    return datum(&cursor) && cursor.at == cursor.end ? 0 : -1;
}
