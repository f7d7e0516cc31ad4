package everypath.models;

final class java_lang_StringBuilder extends java_lang_AbstractStringBuilder {
    @Override
    public String toString() {
        return pending == null && count == 0 ? original_toString() : text();
    }

    native String original_toString();
}
