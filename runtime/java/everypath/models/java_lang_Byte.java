package everypath.models;

import everypath.runtime.Boxes;

final class java_lang_Byte {
    java_lang_Byte(byte value) {}

    static Byte valueOf(byte value) {
        Object box = Boxes.cached(Boxes.BYTE, value);
        return (Byte) (box != null ? box : Boxes.keep(Boxes.BYTE, value, new java_lang_Byte(value)));
    }
}
