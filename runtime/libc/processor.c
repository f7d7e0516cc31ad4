/* What `__builtin_cpu_supports` reads: a baseline x86-64, as `cpuid` reports it. */
#if defined(__x86_64__) || defined(__i386__)

enum { OTHER_VENDOR = 3, CMOV = 1 << 0, MMX = 1 << 1, SSE = 1 << 3, SSE2 = 1 << 4 };

struct {
    unsigned vendor, type, subtype, features;
} __cpu_model = {OTHER_VENDOR, 0, 0, CMOV | MMX | SSE | SSE2};

/* The one bit is the feature named "x86-64". */
unsigned __cpu_features2[3] = {0, 1u << 31, 0};

int __cpu_indicator_init(void) {
    return 0;
}

#endif
