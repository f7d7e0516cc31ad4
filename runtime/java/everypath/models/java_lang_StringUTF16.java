package everypath.models;

import everypath.runtime.Engine;

final class java_lang_StringUTF16 {
    static void initialise() {}

    static int get_HI_BYTE_SHIFT() {
        return 0;
    }

    static int get_LO_BYTE_SHIFT() {
        return 8;
    }

    /** As for the JVM's own version, the callers check the index. */
    static char getChar(byte[] units, int index) {
        return Engine.getChar(units, Engine.ELEMENTS + 2 * index);
    }

    static void putChar(byte[] units, int index, int value) {
        Engine.putChar(units, Engine.ELEMENTS + 2 * index, (char) value);
    }

    static void getChars(byte[] units, int start, int end, char[] to, int place) {
        if ((start | place) < 0 | end < start | end > units.length >>> 1 | end - start > to.length - place) {
            original_getChars(units, start, end, to, place);
            return;
        }
        Engine.move(Engine.at(units, Engine.ELEMENTS + 2L * start), Engine.at(to, Engine.ELEMENTS + 2L * place), 2L * (end - start));
    }

    static native void original_getChars(byte[] units, int start, int end, char[] to, int place);
}
