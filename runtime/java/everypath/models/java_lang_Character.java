package everypath.models;

import everypath.runtime.Boxes;

final class java_lang_Character {
    java_lang_Character(char value) {}

    static Character valueOf(char value) {
        Object box = Boxes.cached(Boxes.CHARACTER, value);
        return (Character) (box != null ? box : Boxes.keep(Boxes.CHARACTER, value, new java_lang_Character(value)));
    }
}
