package everypath.runtime;

import everypath.models.java_lang_Double;
import everypath.models.java_lang_Float;
import everypath.models.java_lang_Integer;
import everypath.models.java_lang_Long;
import everypath.models.java_lang_String;

/** The text of a string, while nothing has looked at it. */
public interface Pending {
    String text();

    static String joined(String first, String second) {
        return java_lang_String.ofPending(() -> first.concat(second));
    }

    static String of(boolean value) {
        return java_lang_String.ofPending(() -> value ? "true" : "false");
    }

    static String of(int value) {
        return java_lang_String.ofPending(() -> java_lang_Integer.original_toString(value));
    }

    static String of(long value) {
        return java_lang_String.ofPending(() -> java_lang_Long.original_toString(value));
    }

    static String of(float value) {
        return java_lang_String.ofPending(() -> java_lang_Float.original_toString(Engine.fromBits((int) fixed(Engine.toBits(value)))));
    }

    static String of(double value) {
        return java_lang_String.ofPending(() -> java_lang_Double.original_toString(Engine.fromBits(fixed(Engine.toBits(value)))));
    }

    /** No solver could follow the working out of its digits. */
    private static long fixed(long bits) {
        return Builtins.__everypath_fix(bits, Texts.forBuiltin("a floating-point number whose text is read"));
    }
}
