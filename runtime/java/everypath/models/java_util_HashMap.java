package everypath.models;

final class java_util_HashMap {
    /** The real one asks this of the key's generic interfaces, once many keys collide. */
    static Class<?> comparableClassFor(Object key) {
        Class<?> type = key.getClass();
        boolean isOfTheLibrary = key instanceof Number && type.getName().startsWith("java.") || key instanceof Character;
        return isOfTheLibrary && key instanceof Comparable ? type : original_comparableClassFor(key);
    }

    static native Class<?> original_comparableClassFor(Object key);
}
