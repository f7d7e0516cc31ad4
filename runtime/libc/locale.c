/* The C locale, which is the only one. */
#include "libc.h"

/* The name that the environment gives to every category, or "C". */
static const char *default_locale(void) {
    static const char variables[][12] = {"LC_ALL",     "LC_CTYPE",    "LC_NUMERIC",  "LC_TIME",
                                         "LC_COLLATE", "LC_MONETARY", "LC_MESSAGES", "LANG"};
    for (size_t index = 0; index < COUNT_OF(variables); index++) {
        const char *name = environment_value(variables[index]);
        if (name && *name)
            return name;
    }
    return "C";
}

char *setlocale(int category, const char *name) {
    enum { LAST_CATEGORY = 12 };
    if (!IS_BETWEEN(category, 0, LAST_CATEGORY)) {
        errno = EINVAL;
        return NULL;
    }
    if (name && !*name)
        name = default_locale();
    if (!name || !string_compare(name, "C", SIZE_MAX) || !string_compare(name, "POSIX", SIZE_MAX))
        return "C";
    /* Every recent glibc has this one, so "not installed" would be a made-up answer. */
    if (!string_compare(name, "C.", 2))
        __everypath_unsupported("a UTF-8 locale");
    errno = ENOENT;
    return NULL;
}

struct lconv {
    const char *texts[10];
    char numbers[14];
};

struct lconv *localeconv(void) {
    static struct lconv conventions = {{".", "", "", "", "", "", "", "", "", ""}, {0}};
    /* CHAR_MAX means "not available". */
    memset(conventions.numbers, (char)-1 < 0 ? 127 : 255, sizeof conventions.numbers);
    return &conventions;
}

size_t __ctype_get_mb_cur_max(void) {
    return 1;
}
