/* `basename` and `dirname`. */
#include "libc.h"

/* Positions in a path such as `/usr//lib/`, each of them 0 if there is no such place. */
struct parts {
    size_t length, after_last_slash;
    size_t name_start, name_end;
    /* The end of the name before the last one. */
    size_t folder_end;
};

static struct parts split(const char *path) {
    struct parts parts = {0};
    int alive = 1, after_slash = 1;
    for (size_t index = 0; goes_on(alive, index); index++) {
        int byte = load_if(alive, path + index);
        alive &= byte != 0;
        int in_name = alive & (byte != '/');
        parts.length = select_size(alive, index + 1, parts.length);
        parts.after_last_slash = select_size(byte == '/', index + 1, parts.after_last_slash);
        parts.folder_end = select_size(in_name & after_slash, parts.name_end, parts.folder_end);
        parts.name_start = select_size(in_name & after_slash, index, parts.name_start);
        parts.name_end = select_size(in_name, index + 1, parts.name_end);
        after_slash = byte == '/';
    }
    return parts;
}

char *basename(const char *path) {
    return (char *)path + split(path).after_last_slash;
}

/* What <libgen.h> calls `basename`. */
char *__xpg_basename(char *path) {
    if (!path || !*path)
        return ".";
    struct parts parts = split(path);
    store_if((parts.name_end != 0) & (parts.name_end < parts.length), path + parts.name_end, 0);
    return path + select_size(parts.name_end != 0, parts.name_start, parts.length - 1);
}

char *dirname(char *path) {
    if (!path)
        return ".";
    struct parts parts = split(path);
    size_t slashes = select_size(parts.name_end != 0, parts.name_start, parts.length);
    if (slashes == 0)
        return ".";
    /* POSIX lets exactly two slashes mean something other than the root. */
    path[select_size(parts.folder_end != 0, parts.folder_end, 1 + (slashes == 2))] = 0;
    return path;
}
