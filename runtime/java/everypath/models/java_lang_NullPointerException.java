package everypath.models;

/** The JVM's own message, which names the null value, is left out. */
final class java_lang_NullPointerException {
    String getExtendedNPEMessage() {
        return null;
    }
}
