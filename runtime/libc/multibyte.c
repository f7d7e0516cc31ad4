/* Between bytes and wide characters. glibc's C locale encodes ASCII, and any other byte is an error.
 * No character has a second byte, so a conversion's state never leaves its initial value. */
#include "wide.h"

#define INVALID ((size_t)-1)
#define INCOMPLETE ((size_t)-2)

static size_t decode(wchar_t *wide, const char *text, size_t size) {
    if (!text)
        return 0;
    int byte = load_if(size != 0, text), invalid = byte > 0x7f;
    if (wide)
        store_wide_if((size != 0) & !invalid, wide, byte);
    fail_if(invalid, EILSEQ);
    return select_size(size == 0, INCOMPLETE, select_size(invalid, INVALID, byte != 0));
}

/* glibc drops Unicode's language tags without an error. */
#define IS_TAG(wide) IS_BETWEEN(wide, 0xe0000, 0xe007f)

static size_t encode(char *text, unsigned wide) {
    if (!text)
        return 1;
    int valid = wide <= 0x7f, invalid = !valid & !IS_TAG(wide);
    store_if(valid, text, wide);
    fail_if(invalid, EILSEQ);
    return select_size(invalid, INVALID, valid);
}

static size_t decode_string(wchar_t *wide, const char **source, size_t available, size_t room) {
    const char *text = *source;
    size_t count = 0;
    int alive = 1, invalid = 0, ended = 0;
    if (!wide)
        room = SIZE_MAX;
    for (size_t index = 0; goes_on(alive &= (index < room) & (index < available), index); index++) {
        int byte = load_if(alive, text + index);
        invalid |= byte > 0x7f;
        alive &= byte <= 0x7f;
        if (wide)
            store_wide_if(alive, wide + index, byte);
        ended |= alive & (byte == 0);
        alive &= byte != 0;
        count = select_size(alive, index + 1, count);
    }
    if (wide)
        *source = select_pointer(ended, NULL, text + count);
    fail_if(invalid, EILSEQ);
    return select_size(invalid, INVALID, count);
}

static size_t encode_string(char *text, const wchar_t **source, size_t available, size_t room) {
    const wchar_t *wide = *source;
    size_t count = 0, consumed = 0;
    int alive = 1, invalid = 0, ended = 0;
    if (!text)
        room = SIZE_MAX;
    for (size_t index = 0; goes_on(alive &= (count < room) & (index < available), index); index++) {
        unsigned character = load_wide_if(alive, wide + index);
        int valid = character <= 0x7f;
        invalid |= !valid & !IS_TAG(character);
        alive &= !invalid;
        if (text)
            store_if(alive & valid, text + count, character);
        ended |= alive & (character == 0);
        alive &= character != 0;
        count += alive & valid;
        consumed = select_size(alive, index + 1, consumed);
    }
    if (text)
        *source = select_pointer(ended, NULL, wide + consumed);
    fail_if(invalid, EILSEQ);
    return select_size(invalid, INVALID, count);
}

size_t mbrtowc(wchar_t *wide, const char *text, size_t size, void *state) {
    return decode(wide, text, size);
}

size_t mbrtoc32(wchar_t *wide, const char *text, size_t size, void *state) {
    return decode(wide, text, size);
}

size_t mbrlen(const char *text, size_t size, void *state) {
    return decode(NULL, text, size);
}

/* What <wchar.h> makes of `mbrlen` when it optimises. */
size_t __mbrlen(const char *text, size_t size, void *state) {
    return decode(NULL, text, size);
}

static int decode_whole(wchar_t *wide, const char *text, size_t size) {
    if (!text)
        return 0;
    /* glibc looks for the terminator before it looks at the size. */
    int length = decode(wide, text, size | (*text == 0));
    return select_int(length < 0, -1, length);
}

int mbtowc(wchar_t *wide, const char *text, size_t size) {
    return decode_whole(wide, text, size);
}

int mblen(const char *text, size_t size) {
    return decode_whole(NULL, text, size);
}

int mbsinit(const int *state) {
    return !state || *state == 0;
}

size_t wcrtomb(char *text, wchar_t wide, void *state) {
    return encode(text, wide);
}

size_t c32rtomb(char *text, wchar_t wide, void *state) {
    return encode(text, wide);
}

int wctomb(char *text, wchar_t wide) {
    return text ? encode(text, wide) : 0;
}

unsigned btowc(int byte) {
    return select_int(IS_BETWEEN(byte, 0, 0x7f), byte, -1);
}

int wctob(unsigned wide) {
    return select_int(wide <= 0x7f, wide, -1);
}

size_t mbstowcs(wchar_t *wide, const char *text, size_t room) {
    return decode_string(wide, &text, SIZE_MAX, room);
}

size_t mbsrtowcs(wchar_t *wide, const char **text, size_t room, void *state) {
    return decode_string(wide, text, SIZE_MAX, room);
}

size_t mbsnrtowcs(wchar_t *wide, const char **text, size_t available, size_t room, void *state) {
    return decode_string(wide, text, available, room);
}

size_t wcstombs(char *text, const wchar_t *wide, size_t room) {
    return encode_string(text, &wide, SIZE_MAX, room);
}

size_t wcsrtombs(char *text, const wchar_t **wide, size_t room, void *state) {
    return encode_string(text, wide, SIZE_MAX, room);
}

size_t wcsnrtombs(char *text, const wchar_t **wide, size_t available, size_t room, void *state) {
    return encode_string(text, wide, available, room);
}

size_t __mbstowcs_chk(wchar_t *wide, const char *text, size_t size, size_t room) {
    require_room(size, room);
    return decode_string(wide, &text, SIZE_MAX, size);
}

size_t __mbsrtowcs_chk(wchar_t *wide, const char **text, size_t size, void *state, size_t room) {
    require_room(size, room);
    return decode_string(wide, text, SIZE_MAX, size);
}

size_t __wcstombs_chk(char *text, const wchar_t *wide, size_t size, size_t room) {
    require_room(size, room);
    return encode_string(text, &wide, SIZE_MAX, size);
}

size_t __wcrtomb_chk(char *text, wchar_t wide, void *state, size_t room) {
    require_room((unsigned)wide <= 0x7f, room);
    return encode(text, wide);
}

int __wctomb_chk(char *text, wchar_t wide, size_t room) {
    require_room(1, room);
    return text ? encode(text, wide) : 0;
}
