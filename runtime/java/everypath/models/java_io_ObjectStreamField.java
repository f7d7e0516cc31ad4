package everypath.models;

/** Many initialisers make these, and only serialisation reads them. */
final class java_io_ObjectStreamField {
    void construct(String name, Class<?> type) {}
}
