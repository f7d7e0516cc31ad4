/* The C locale: its items and messages, and wide and multibyte characters. */
#define _GNU_SOURCE
#include <ctype.h>
#include <errno.h>
#include <langinfo.h>
#include <libintl.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>
#include <wctype.h>

#include "generate.h"

#define SHOW(call) (errno = 0, show((long)(call)))
#define SIGN(call) SHOW(sign(call))
#define OFFSET(call, base) SHOW(offset(call, base))

static void show(long value) {
    printf("%ld/%d ", value, errno);
}

static int sign(int value) {
    return (value > 0) - (value < 0);
}

static long offset(const void *found, const void *base) {
    return found ? (const char *)found - (const char *)base : -1;
}

static void show_items(int first, int last) {
    for (int item = first; item <= last; item++)
        printf("%x %s\n", item, nl_langinfo(item));
}

static void locales(void) {
    show_items(ABDAY_1, ERA_T_FMT);
    show_items(ALTMON_1, ALTMON_12);
    show_items(_NL_ABALTMON_1, _NL_ABALTMON_12);
    show_items(_DATE_FMT, _DATE_FMT);
    show_items(CODESET, CODESET);
    show_items(RADIXCHAR, GROUPING);
    show_items(INT_CURR_SYMBOL, CRNCYSTR);
    show_items(YESEXPR, NOSTR);
    locale_t locale = newlocale(LC_ALL_MASK, "C", 0);
    SHOW(uselocale(locale) == LC_GLOBAL_LOCALE);
    SHOW(uselocale(LC_GLOBAL_LOCALE) == locale);
    SHOW(isalpha_l('a', locale));
    SHOW(newlocale(1 << 20, "C", 0));
    freelocale(locale);
    puts(setlocale(LC_ALL, "POSIX"));
    puts(textdomain(NULL));
    puts(textdomain("tool"));
    puts(bindtextdomain("tool", NULL));
    puts(bindtextdomain("tool", "/nowhere"));
    puts(bind_textdomain_codeset("tool", "UTF-8"));
    printf("%s %s %s\n", gettext("text"), ngettext("one", "many", 1), ngettext("one", "many", 0));
}

static void characters(int code) {
    static const char *const classes[] = {"upper", "lower", "alpha", "digit", "xdigit", "space", "print",
                                          "graph", "blank", "cntrl", "punct", "alnum",  "none"};
    static int (*const tests[])(wint_t) = {iswupper, iswlower, iswalpha, iswdigit, iswxdigit, iswspace,
                                           iswprint, iswgraph, iswblank, iswcntrl, iswpunct,  iswalnum};
    for (unsigned index = 0; index < COUNT_OF(tests); index++)
        printf("%d,", tests[index](code));
    SHOW(iswctype(code, wctype(PICK(classes))));
    printf("%u %u %u %d ", towlower(code), towupper(code), towctrans(code, wctrans("toupper")), wcwidth(code));
    char text[8] = {code}, encoded[16] = "?";
    wchar_t wide = 1;
    mbstate_t state = {0};
    SHOW(mbrtowc(&wide, text, below(3), &state));
    SHOW(wide);
    SHOW(mbsinit(&state));
    SHOW(mblen(text, below(3)));
    SHOW(mbtowc(&wide, text, below(3)));
    SHOW(mbrlen(text, 1, &state));
    SHOW(wcrtomb(encoded, code, &state));
    SHOW(wctomb(encoded, code));
    SHOW(encoded[0]);
    printf("%d %d %d\n", (int)btowc(code), wctob(code), rpmatch(text));
}

static wchar_t *any_wide(wchar_t *text) {
    static const wchar_t alphabet[] = {'a', 'a', 'a', 'b', 'b', 'B', ' ', '\t', 0x3b1};
    unsigned length = below(6);
    for (unsigned index = 0; index < 16; index++)
        text[index] = index < length ? PICK(alphabet) : 0;
    return text;
}

static void strings(void) {
    wchar_t left[16], right[16], out[16], *rest;
    char bytes[16] = "";
    size_t limit = below(7);
    any_wide(left), any_wide(right), wmemset(out, '.', 16);
    SHOW(wcslen(left)), SHOW(wcsnlen(left, limit)), SHOW(wcswidth(left, limit));
    SIGN(wcscmp(left, right)), SIGN(wcsncmp(left, right, limit)), SIGN(wmemcmp(left, right, limit));
    SIGN(wcscasecmp(left, right)), SIGN(wcsncasecmp(left, right, limit)), SIGN(wcscoll(left, right));
    OFFSET(wcschr(left, *right), left), OFFSET(wcsrchr(left, *right), left);
    OFFSET(wmemchr(left, *right, limit), left), OFFSET(wcsstr(left, right), left);
    SHOW(wcsspn(left, right)), SHOW(wcscspn(left, right)), OFFSET(wcspbrk(left, right), left);
    OFFSET(wcpncpy(out, left, limit), out), OFFSET(wcpcpy(out, right), out);
    wcsncat(wcscat(out, left), right, limit);
    wmemmove(out + 1, out, limit);
    const wchar_t *wide_cursor = left;
    SHOW(wcstombs(NULL, left, 0)), SHOW(wcsrtombs(bytes, &wide_cursor, limit, NULL));
    OFFSET(wide_cursor, left), printf("%s ", bytes);
    const char *cursor = any_text(bytes, 5, "abcdefg\351");
    SHOW(mbstowcs(NULL, bytes, 0)), SHOW(mbsrtowcs(out, &cursor, limit, NULL)), OFFSET(cursor, bytes);
    for (int index = 0; index < 16; index++)
        printf("%x,", out[index]);
    wchar_t *copy = wcsdup(left);
    for (wchar_t *token = wcstok(copy, L" b", &rest); token; token = wcstok(NULL, L" b", &rest))
        OFFSET(token, copy);
    free(copy);
    puts("");
}

int main(void) {
    static const int far[] = {0x100, 0x3b1, 0x2028, 0xd800, 0xe0001, 0x10ffff, 0x7fffffff};
    locales();
    for (int code = -1; code < 256; code++)
        characters(code);
    for (unsigned index = 0; index < COUNT_OF(far); index++)
        characters(far[index]);
    for (int round = 0; round < 200 * SCALE; round++)
        strings();
    return 0;
}
