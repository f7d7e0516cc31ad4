package everypath.models;

import everypath.runtime.Boxes;

final class java_lang_Short {
    java_lang_Short(short value) {}

    static Short valueOf(short value) {
        Object box = Boxes.cached(Boxes.SHORT, value);
        return (Short) (box != null ? box : Boxes.keep(Boxes.SHORT, value, new java_lang_Short(value)));
    }
}
