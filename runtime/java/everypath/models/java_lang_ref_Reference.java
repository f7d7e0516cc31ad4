package everypath.models;

/** Nothing is ever collected. */
final class java_lang_ref_Reference {
    Object referent;

    static void initialise() {}

    boolean refersTo0(Object object) {
        return referent == object;
    }

    void clear0() {
        referent = null;
    }
}
