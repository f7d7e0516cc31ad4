/* `load_if` and `store_if` for wide characters. */
#ifndef RUNTIME_WIDE_H
#define RUNTIME_WIDE_H

#include "libc.h"

wchar_t load_wide_if(int condition, const wchar_t *address) PRIVATE(load_wide_if);
void store_wide_if(int condition, wchar_t *address, wchar_t wide) PRIVATE(store_wide_if);

#endif
