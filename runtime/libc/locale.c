/* Choosing a locale. */
#include "locale.h"

/* The name that the environment gives to every category, or "C". */
static const char *default_locale(void) {
    static const char variables[][12] = {"LC_ALL",     "LC_CTYPE",    "LC_NUMERIC",  "LC_TIME",
                                         "LC_COLLATE", "LC_MONETARY", "LC_MESSAGES", "LANG"};
    char **entry = environ;
    /* Most programs come here as they start, and most environments name no locale. */
    while (entry && *entry && **entry != 'L')
        entry++;
    if (!entry || !*entry)
        return "C";
    for (size_t index = 0; index < COUNT_OF(variables); index++) {
        const char *name = environment_value(variables[index]);
        if (name && *name)
            return name;
    }
    return "C";
}

static int is_installed(const char *name) {
    if (!*name)
        name = default_locale();
    if (!string_compare(name, "C", SIZE_MAX) || !string_compare(name, "POSIX", SIZE_MAX))
        return 1;
    /* Every recent glibc has this one, so "not installed" would be a made-up answer. */
    if (!string_compare(name, "C.", 2))
        __everypath_unsupported("a UTF-8 locale");
    errno = ENOENT;
    return 0;
}

char *setlocale(int category, const char *name) {
    if (!IS_BETWEEN(category, 0, CATEGORY_COUNT - 1)) {
        errno = EINVAL;
        return NULL;
    }
    return !name || is_installed(name) ? "C" : NULL;
}

#define GLOBAL_LOCALE ((const struct locale *)-1)

const struct locale *newlocale(int categories, const char *name, const struct locale *base) {
    enum { ALL = 1 << 6, EACH = (1 << CATEGORY_COUNT) - 1 - ALL };
    if (!name || (categories != ALL && categories & ~EACH)) {
        errno = EINVAL;
        return NULL;
    }
    return !categories || is_installed(name) ? &c_locale : NULL;
}

const struct locale *duplocale(const struct locale *locale) {
    return &c_locale;
}

void freelocale(const struct locale *locale) {}

const struct locale *uselocale(const struct locale *locale) {
    static const struct locale *chosen;
    const struct locale *before = chosen ? chosen : GLOBAL_LOCALE;
    if (locale)
        chosen = locale;
    return before;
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
