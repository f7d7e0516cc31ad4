/* `gettext` and its relatives. The C locale translates nothing. */
#include "libc.h"

static const char default_domain[] = "messages", default_folder[] = "/usr/share/locale";

/* Kept for good, since the program may hold any of these strings. */
struct domain {
    struct domain *earlier;
    char *name, *folder, *codeset;
};

static struct domain *domains;

static struct domain *domain_named(const char *name) {
    for (struct domain *domain = domains; domain; domain = domain->earlier)
        if (!string_compare(domain->name, name, SIZE_MAX))
            return domain;
    struct domain *domain = resize_block(NULL, sizeof *domain);
    *domain = (struct domain){domains, string_duplicate(name)};
    return domains = domain;
}

static char *update(char **setting, const char *value) {
    if (value && (!*setting || string_compare(*setting, value, SIZE_MAX))) {
        char *copy = string_duplicate(value);
        free(*setting);
        *setting = copy;
    }
    return *setting;
}

const char *textdomain(const char *name) {
    static const char *current = default_domain;
    if (name)
        current = *name ? domain_named(name)->name : default_domain;
    return current;
}

const char *bindtextdomain(const char *name, const char *folder) {
    if (!name || !*name)
        return NULL;
    folder = update(&domain_named(name)->folder, folder);
    return folder ? folder : default_folder;
}

const char *bind_textdomain_codeset(const char *name, const char *codeset) {
    return name && *name ? update(&domain_named(name)->codeset, codeset) : NULL;
}

const char *gettext(const char *message) {
    return message;
}

const char *dgettext(const char *domain, const char *message) {
    return message;
}

const char *dcgettext(const char *domain, const char *message, int category) {
    return message;
}

/* The result is mostly a format, which is far cheaper to follow when its address is concrete. */
static const char *by_count(const char *singular, const char *plural, unsigned long count) {
    if (count == 1)
        return singular;
    return plural;
}

const char *ngettext(const char *singular, const char *plural, unsigned long count) {
    return by_count(singular, plural, count);
}

const char *dngettext(const char *domain, const char *singular, const char *plural, unsigned long count) {
    return by_count(singular, plural, count);
}

const char *dcngettext(const char *domain, const char *singular, const char *plural,
                       unsigned long count, int category) {
    return by_count(singular, plural, count);
}
