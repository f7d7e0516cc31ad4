/* Users and groups. There is no database, so only a name that no account can have gets an answer. */
#include "libc.h"

static void *look_up(const char *name) {
    if (IS_ALPHA(*name) | (*name == '_'))
        __everypath_unsupported("looking up a user or a group");
    __everypath_assumes("the name of every user and group starts with a letter or an underscore");
    errno = 0;
    return NULL;
}

void *getpwnam(const char *name) {
    return look_up(name);
}

void *getgrnam(const char *name) {
    return look_up(name);
}

/* These only rewind and close the lists, which nothing here reads. */
void setpwent(void) {}
void endpwent(void) {}
void setgrent(void) {}
void endgrent(void) {}
