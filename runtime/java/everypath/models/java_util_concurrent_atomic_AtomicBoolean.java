package everypath.models;

/** The real one goes through a VarHandle. */
final class java_util_concurrent_atomic_AtomicBoolean {
    int value;

    static void initialise() {}

    boolean compareAndSet(boolean expected, boolean wanted) {
        if ((value != 0) != expected) {
            return false;
        }
        lazySet(wanted);
        return true;
    }

    boolean getAndSet(boolean wanted) {
        boolean old = value != 0;
        lazySet(wanted);
        return old;
    }

    void lazySet(boolean wanted) {
        value = wanted ? 1 : 0;
    }
}
