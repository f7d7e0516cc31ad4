package everypath.models;

import everypath.runtime.Boxes;
import everypath.runtime.Engine;
import everypath.runtime.Pending;

public final class java_lang_Long {
    java_lang_Long(long value) {}

    static Long valueOf(long value) {
        Object box = Boxes.cached(Boxes.LONG, value);
        return (Long) (box != null ? box : Boxes.keep(Boxes.LONG, value, new java_lang_Long(value)));
    }

    static String toString(long value) {
        return Engine.isSymbolic(value) ? Pending.of(value) : original_toString(value);
    }

    public static native String original_toString(long value);

    static int numberOfLeadingZeros(long value) {
        return Engine.leadingZeros(value);
    }

    static int numberOfTrailingZeros(long value) {
        return Engine.trailingZeros(value);
    }
}
