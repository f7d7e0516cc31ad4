/* <ctype.h> for targets that have no C library of their own. */
#ifndef EVERYPATH_BARE_METAL_CTYPE_H
#define EVERYPATH_BARE_METAL_CTYPE_H

#ifdef __cplusplus
extern "C" {
#endif

int isalnum(int);
int isalpha(int);
int isascii(int);
int isblank(int);
int iscntrl(int);
int isdigit(int);
int isgraph(int);
int islower(int);
int isprint(int);
int ispunct(int);
int isspace(int);
int isupper(int);
int isxdigit(int);
int toascii(int);
int tolower(int);
int toupper(int);

#ifdef __cplusplus
}
#endif

#endif
