/* `iconv` among ASCII, Latin-1 and UTF-8. It forks on how long each character is. */
#include "libc.h"

enum encoding { ASCII, LATIN_1, UTF_8 };

struct converter {
    enum encoding from, to;
    int transliterates;
};

static int consume(const char **text, const char *word) {
    size_t length = 0;
    for (; word[length]; length++)
        if (TO_UPPER((*text)[length]) != word[length])
            return 0;
    if ((*text)[length] && (*text)[length] != '/')
        return 0;
    *text += length;
    return 1;
}

static enum encoding encoding_named(const char *name, int *transliterates) {
    static const struct {
        const char *name;
        enum encoding encoding;
    } known[] = {{"", ASCII},             {"ASCII", ASCII},       {"US-ASCII", ASCII}, {"ANSI_X3.4-1968", ASCII},
                 {"ISO-8859-1", LATIN_1}, {"ISO8859-1", LATIN_1}, {"LATIN1", LATIN_1}, {"UTF-8", UTF_8},
                 {"UTF8", UTF_8}};
    for (size_t index = 0; index < COUNT_OF(known); index++) {
        if (!consume(&name, known[index].name))
            continue;
        *transliterates = consume(&name, "//TRANSLIT");
        if (!*name)
            return known[index].encoding;
        break;
    }
    __everypath_unsupported("an encoding other than ASCII, Latin-1 and UTF-8");
}

struct converter *iconv_open(const char *to, const char *from) {
    struct converter converter;
    converter.from = encoding_named(from, &converter.transliterates);
    converter.to = encoding_named(to, &converter.transliterates);
    return memmove(resize_block(NULL, sizeof converter), &converter, sizeof converter);
}

int iconv_close(struct converter *converter) {
    if (converter == (void *)-1)
        return fail(EBADF);
    free(converter);
    return 0;
}

/* glibc keeps the first form of UTF-8, which has up to six bytes. */
static int utf8_length(unsigned code) {
    int length = 1;
    for (uint64_t limit = 0x80; code >= limit; limit = (uint64_t)1 << (5 * length + 1))
        length++;
    return length;
}

/* Returns the length of the character, or else minus an error. */
static int decode(enum encoding encoding, const unsigned char *text, size_t size, unsigned *code) {
    *code = *text;
    if (encoding == LATIN_1 || *code < 0x80)
        return 1;
    if (encoding == ASCII || !IS_BETWEEN(*code, 0xc2, 0xfd))
        return -EILSEQ;
    int length = 2;
    while (*code & 0x80 >> length)
        length++;
    *code &= 0x7f >> length;
    for (int index = 1; index < length; index++) {
        if ((size_t)index == size)
            return -EINVAL;
        if ((text[index] & 0xc0) != 0x80)
            return -EILSEQ;
        *code = *code << 6 | (text[index] & 0x3f);
    }
    if ((*code < 1u << (length == 2 ? 7 : 5 * length - 4)) | IS_BETWEEN(*code, 0xd800, 0xdfff))
        return -EILSEQ;
    return length;
}

static int encode(const struct converter *converter, unsigned code, char *text, size_t room) {
    if (room == 0)
        return -E2BIG;
    if (converter->to != UTF_8) {
        if (code <= (converter->to == ASCII ? 0x7f : 0xff)) {
            *text = code;
            return 1;
        }
        /* glibc drops Unicode's language tags without an error. */
        if (IS_BETWEEN(code, 0xe0000, 0xe007f))
            return 0;
        if (converter->transliterates)
            __everypath_unsupported("transliteration in iconv");
        return -EILSEQ;
    }
    int length = utf8_length(code);
    if (room < (size_t)length)
        return -E2BIG;
    for (int index = length - 1; index > 0; index--, code >>= 6)
        text[index] = 0x80 | (code & 0x3f);
    *text = length == 1 ? code : code | 0xff00 >> length;
    return length;
}

size_t iconv(struct converter *converter, char **input, size_t *left, char **output, size_t *room) {
    if (converter == (void *)-1)
        return fail(EBADF);
    while (input && *input && *left) {
        unsigned code;
        int taken = decode(converter->from, (const void *)*input, *left, &code);
        if (taken < 0)
            return fail(-taken);
        int written = encode(converter, code, *output, *room);
        if (written < 0)
            return fail(-written);
        *input += taken;
        *left -= taken;
        *output += written;
        *room -= written;
    }
    return 0;
}
