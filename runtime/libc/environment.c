/* Environment variables. */
#include "libc.h"

/* The array that `environ` was last set to by this file. */
static char **own_array;

/* An entry made by `setenv`. It is never freed, since the program may still hold its value. */
struct entry {
    struct entry *earlier;
    char text[];
};

static struct entry *own_entries;

static char **find(const char *name, size_t length) {
    for (char **entry = environ; entry && *entry; entry++)
        if (string_compare(*entry, name, length) == 0 && (*entry)[length] == '=')
            return entry;
    return NULL;
}

static size_t name_length(const char *text) {
    size_t length = 0;
    while ((text[length] != 0) & (text[length] != '='))
        length++;
    return length;
}

static int is_valid_name(const char *name) {
    return name && *name && !name[name_length(name)];
}

static int put(char *entry) {
    char **place = find(entry, name_length(entry));
    if (place) {
        *place = entry;
        return 0;
    }
    size_t count = 0;
    while (environ && environ[count])
        count++;
    char **array = resize_block(NULL, (count + 2) * sizeof *array);
    if (count)
        memmove(array, environ, count * sizeof *array);
    array[count] = entry;
    array[count + 1] = NULL;
    free(own_array);
    environ = own_array = array;
    return 0;
}

static int unset(const char *name) {
    if (!is_valid_name(name))
        return fail(EINVAL);
    for (char **entry; (entry = find(name, name_length(name)));)
        for (; *entry; entry++)
            entry[0] = entry[1];
    return 0;
}

char *environment_value(const char *name) {
    size_t length = string_length(name, SIZE_MAX);
    char **entry = find(name, length);
    return entry ? *entry + length + 1 : NULL;
}

char *getenv(const char *name) {
    return environment_value(name);
}

char *secure_getenv(const char *name) {
    return environment_value(name);
}

int putenv(char *entry) {
    return entry[name_length(entry)] ? put(entry) : unset(entry);
}

int setenv(const char *name, const char *value, int overwrite) {
    if (!is_valid_name(name))
        return fail(EINVAL);
    size_t length = name_length(name), value_size = string_length(value, SIZE_MAX) + 1;
    if (!overwrite && find(name, length))
        return 0;
    struct entry *entry = resize_block(NULL, sizeof *entry + length + 1 + value_size);
    entry->earlier = own_entries;
    own_entries = entry;
    memmove(entry->text, name, length);
    entry->text[length] = '=';
    memmove(entry->text + length + 1, value, value_size);
    return put(entry->text);
}

int unsetenv(const char *name) {
    return unset(name);
}

int clearenv(void) {
    environ = NULL;
    return 0;
}
