package everypath.models;

import everypath.runtime.Engine;
import everypath.runtime.Pending;

/** From the first pending piece on, the whole text is {@code pending}. */
class java_lang_AbstractStringBuilder {
    byte[] value;
    int count;
    String pending;

    final void complete() {
        String text = pending;
        pending = null;
        count = 0;
        original_append(text);
    }

    final String text() {
        if (pending != null) {
            return Pending.joined(pending, "");
        }
        byte[] units = new byte[2 * count];
        Engine.move(Engine.at(value, Engine.ELEMENTS), Engine.at(units, Engine.ELEMENTS), units.length);
        return java_lang_String.ofUnits(units);
    }

    boolean isLatin1() {
        return false;
    }

    byte getCoder() {
        return 1;
    }

    java_lang_AbstractStringBuilder append(String piece) {
        if (pending == null && (piece == null || java_lang_String.own(piece).pending == null)) {
            return original_append(piece);
        }
        pending = Pending.joined(pending == null ? text() : pending, piece == null ? "null" : piece);
        return this;
    }

    java_lang_AbstractStringBuilder append(char piece) {
        if (pending != null) {
            return append(String.valueOf(piece));
        }
        if (count >= value.length >>> 1) {
            return original_append(piece);
        }
        Engine.putChar(value, Engine.ELEMENTS + 2 * count++, piece);
        return this;
    }

    java_lang_AbstractStringBuilder append(boolean piece) {
        return append(String.valueOf(piece));
    }

    java_lang_AbstractStringBuilder append(int piece) {
        return append(Integer.toString(piece));
    }

    java_lang_AbstractStringBuilder append(long piece) {
        return append(Long.toString(piece));
    }

    java_lang_AbstractStringBuilder append(float piece) {
        return append(Float.toString(piece));
    }

    java_lang_AbstractStringBuilder append(double piece) {
        return append(Double.toString(piece));
    }

    final native java_lang_AbstractStringBuilder original_append(String piece);

    final native java_lang_AbstractStringBuilder original_append(char piece);
}
