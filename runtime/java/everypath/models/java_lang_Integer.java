package everypath.models;

import everypath.runtime.Boxes;
import everypath.runtime.Engine;
import everypath.runtime.Pending;

public final class java_lang_Integer {
    java_lang_Integer(int value) {}

    static Integer valueOf(int value) {
        Object box = Boxes.cached(Boxes.INTEGER, value);
        return (Integer) (box != null ? box : Boxes.keep(Boxes.INTEGER, value, new java_lang_Integer(value)));
    }

    static String toString(int value) {
        return Engine.isSymbolic(value) ? Pending.of(value) : original_toString(value);
    }

    public static native String original_toString(int value);

    static int numberOfLeadingZeros(int value) {
        return Engine.leadingZeros(value);
    }

    static int numberOfTrailingZeros(int value) {
        return Engine.trailingZeros(value);
    }
}
