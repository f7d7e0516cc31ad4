/* <assert.h> for targets that have no C library of their own. */
#ifndef EVERYPATH_BARE_METAL_ASSERT_H
#define EVERYPATH_BARE_METAL_ASSERT_H

#if !defined __cplusplus && __STDC_VERSION__ >= 201112L && __STDC_VERSION__ < 202311L
#define static_assert _Static_assert
#endif

#ifdef __cplusplus
extern "C" {
#endif

__attribute__((__noreturn__)) void __assert_func(const char *, int, const char *, const char *);

#ifdef __cplusplus
}
#endif

#endif

/* Each inclusion looks at NDEBUG again. */
#undef assert
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...) ((__VA_ARGS__) ? (void)0 : __assert_func(__FILE__, __LINE__, __func__, #__VA_ARGS__))
#endif
