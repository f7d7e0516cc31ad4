package everypath.models;

final class java_util_concurrent_atomic_AtomicLong {
    static boolean VMSupportsCS8() {
        return true;
    }
}
