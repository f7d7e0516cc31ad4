package everypath.models;

import everypath.runtime.Boxes;

/** The real one goes through a VarHandle. */
final class java_util_concurrent_atomic_AtomicReference {
    Object value;

    static void initialise() {}

    boolean compareAndSet(Object expected, Object wanted) {
        if (value != expected && !Boxes.areSame(value, expected)) {
            return false;
        }
        value = wanted;
        return true;
    }

    boolean weakCompareAndSetVolatile(Object expected, Object wanted) {
        return compareAndSet(expected, wanted);
    }

    Object getAndSet(Object wanted) {
        Object old = value;
        value = wanted;
        return old;
    }

    void lazySet(Object wanted) {
        value = wanted;
    }
}
