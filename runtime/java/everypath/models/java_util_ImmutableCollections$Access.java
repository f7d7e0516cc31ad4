package everypath.models;

final class java_util_ImmutableCollections$Access {
    /** Calling it initialises the class. */
    static void prepare() {}
}
