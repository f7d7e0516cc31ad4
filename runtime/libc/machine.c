/* Facts about the machine and its limits. Those that differ between hosts are listed in the summary. */
#include "file_system.h"

#if defined __x86_64__ || defined __i386__
#define PROCESSOR "x86_64"
#else
#define PROCESSOR "aarch64"
#endif
#define HOST_NAME "everypath"

enum { PAGE_SIZE = 4096, MEMORY_PAGES = 1 << 18 };

struct utsname {
    char system[65], host[65], release[65], version[65], processor[65], domain[65];
};

static void assume_host(void) {
    __everypath_assumes("the machine is Linux 6.1.0, named everypath, with one processor and 1 GiB");
}

int uname(struct utsname *names) {
    assume_host();
    *names = (struct utsname){"Linux", HOST_NAME, "6.1.0", "#1", PROCESSOR, "(none)"};
    return 0;
}

int gethostname(char *name, size_t size) {
    assume_host();
    memcpy(name, HOST_NAME, size < sizeof HOST_NAME ? size : sizeof HOST_NAME);
    return size < sizeof HOST_NAME ? fail(ENAMETOOLONG) : 0;
}

int sethostname(const char *name, size_t size) {
    (void)name, (void)size;
    return fail(EPERM);
}

int get_nprocs(void) {
    assume_host();
    return 1;
}

int sched_getaffinity(int process, size_t size, unsigned char *set) {
    if (process)
        __everypath_unsupported("the processors of another process");
    if (size == 0 || size % sizeof(long))
        return fail(EINVAL);
    assume_host();
    memset(set, 0, size);
    *set = 1;
    return 0;
}

int __sched_cpucount(size_t size, const unsigned long *set) {
    int count = 0;
    for (size_t index = 0; index < size / sizeof *set; index++)
        count += __builtin_popcountl(set[index]);
    return count;
}

long sysconf(int name) {
    static const struct {
        int name, value, depends_on_host;
    } values[] = {
        {0, 2097152},          /* _SC_ARG_MAX */
        {2, 100},              /* _SC_CLK_TCK */
        {3, 65536},            /* _SC_NGROUPS_MAX */
        {4, DESCRIPTOR_LIMIT}, /* _SC_OPEN_MAX */
        {29, 200809},          /* _SC_VERSION */
        {30, PAGE_SIZE},       /* _SC_PAGESIZE */
        {43, 2048},            /* _SC_LINE_MAX */
        {44, 32767},           /* _SC_RE_DUP_MAX */
        {60, 1024},            /* _SC_IOV_MAX */
        {69, 1024},            /* _SC_GETGR_R_SIZE_MAX */
        {70, 1024},            /* _SC_GETPW_R_SIZE_MAX */
        {71, 256},             /* _SC_LOGIN_NAME_MAX */
        {72, 32},              /* _SC_TTY_NAME_MAX */
        {83, 1, 1},            /* _SC_NPROCESSORS_CONF */
        {84, 1, 1},            /* _SC_NPROCESSORS_ONLN */
        {85, MEMORY_PAGES, 1}, /* _SC_PHYS_PAGES */
        {86, MEMORY_PAGES, 1}, /* _SC_AVPHYS_PAGES */
        {173, -1},             /* _SC_SYMLOOP_MAX */
        {180, 64},             /* _SC_HOST_NAME_MAX */
    };
    for (size_t index = 0; index < COUNT_OF(values); index++) {
        if (values[index].name != name)
            continue;
        if (values[index].depends_on_host)
            assume_host();
        return values[index].value;
    }
    __everypath_unsupported("a name of sysconf");
}

enum { _PC_NAME_MAX = 3, _PC_PATH_MAX = 4, _PC_PIPE_BUF = 5, _PC_NO_TRUNC = 7 };

static long file_limit(int name) {
    if (name == _PC_PATH_MAX || name == _PC_PIPE_BUF)
        return PATH_MAX;
    if (name != _PC_NAME_MAX && name != _PC_NO_TRUNC)
        __everypath_unsupported("a name of pathconf");
    return name == _PC_NAME_MAX ? NAME_MAX : 1;
}

/* glibc looks at the file only for a limit that depends on it. */
long pathconf(const char *path, int name) {
    if (!*path)
        return fail(ENOENT);
    return name == _PC_NAME_MAX && !find_node(AT_FDCWD, path, 0) ? -1 : file_limit(name);
}

long fpathconf(int descriptor, int name) {
    if (descriptor < 0)
        return fail(EBADF);
    return name == _PC_NAME_MAX && !descriptor_file(descriptor) ? -1 : file_limit(name);
}

/* Writes the soft limit and the hard one. */
static int read_limit(unsigned resource, uint64_t limits[2]) {
    enum { RLIMIT_STACK = 3, RLIMIT_CORE = 4, RLIMIT_NOFILE = 7, RESOURCE_COUNT = 16 };
    /* Processor time, file size, data, resident set and address space. */
    enum { UNLIMITED = 1 << 0 | 1 << 1 | 1 << 2 | 1 << 5 | 1 << 9 };
    if (resource >= RESOURCE_COUNT)
        return fail(EINVAL);
    __everypath_assumes("the program may have 1024 descriptors and 8 MiB of stack, and has no other limit");
    limits[0] = limits[1] = UINT64_MAX;
    if (resource == RLIMIT_NOFILE)
        limits[0] = limits[1] = DESCRIPTOR_LIMIT;
    else if (resource == RLIMIT_STACK || resource == RLIMIT_CORE)
        limits[0] = resource == RLIMIT_STACK ? 8 << 20 : 0;
    else if (!(UNLIMITED >> resource & 1))
        __everypath_unsupported("a resource of getrlimit");
    return 0;
}

int getrlimit64(unsigned resource, uint64_t limits[2]) {
    return read_limit(resource, limits);
}

int getrlimit(unsigned resource, unsigned long limits[2]) {
    uint64_t wide[2];
    if (read_limit(resource, wide) < 0)
        return -1;
    limits[0] = wide[0], limits[1] = wide[1];
    return 0;
}

static _Noreturn void refuse_random_bytes(void) {
    __everypath_unsupported("random bytes from the kernel, which a replay could not repeat");
}

ssize_t getrandom(void *bytes, size_t size, unsigned flags) {
    (void)bytes, (void)flags;
    if (size)
        refuse_random_bytes();
    return 0;
}

int getentropy(void *bytes, size_t size) {
    (void)bytes;
    if (size)
        refuse_random_bytes();
    return 0;
}
