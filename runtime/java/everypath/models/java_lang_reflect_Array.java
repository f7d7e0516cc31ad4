package everypath.models;

import everypath.runtime.Classes;
import everypath.runtime.Engine;
import everypath.runtime.Vm;

final class java_lang_reflect_Array {
    private static int arrayOf(int element) {
        int array = Classes.word(element, Classes.ARRAY);
        if (array == Classes.NONE) {
            throw Vm.unsupported("an array of " + Classes.name(element) + " that only reflection makes");
        }
        return array;
    }

    static Object newArray(Class<?> element, int length) {
        return Vm.newArray(arrayOf(Classes.numberOf(element)), length);
    }

    static int getLength(Object array) {
        if (!array.getClass().isArray()) {
            throw new IllegalArgumentException("Argument is not an array");
        }
        return Engine.getInt(array, 4);
    }

    static Object get(Object array, int index) {
        if (index < 0 || index >= getLength(array)) {
            throw new ArrayIndexOutOfBoundsException();
        }
        return switch (Classes.word(Classes.of(array), Classes.COMPONENT)) {
            case 0 -> ((boolean[]) array)[index];
            case 1 -> ((byte[]) array)[index];
            case 2 -> ((char[]) array)[index];
            case 3 -> ((short[]) array)[index];
            case 4 -> ((int[]) array)[index];
            case 5 -> ((long[]) array)[index];
            case 6 -> ((float[]) array)[index];
            case 7 -> ((double[]) array)[index];
            default -> ((Object[]) array)[index];
        };
    }
}
