package everypath.models;

import everypath.runtime.Classes;
import everypath.runtime.Engine;
import everypath.runtime.Reflection;
import everypath.runtime.Texts;
import everypath.runtime.Vm;
import java.lang.reflect.Modifier;

final class java_lang_reflect_Field {
    Class<?> clazz;
    int record;

    native Class<?> getDeclaringClass();

    String getName() {
        return Texts.constant(Reflection.item(record, Reflection.NAME)).intern();
    }

    int getModifiers() {
        return Reflection.item(record, Reflection.FLAGS);
    }

    Class<?> getType() {
        return Classes.objectOf(Reflection.item(record, Reflection.TYPE));
    }

    Object get(Object unused) {
        if (Reflection.length(record) == Reflection.CONSTANT || !Modifier.isPublic(getModifiers() & clazz.getModifiers())) {
            throw Vm.unsupported("java.lang.reflect.Field.get, unless of a public constant (reflection)");
        }
        Reflection.expectInitialised(clazz);
        int low = Reflection.item(record, Reflection.CONSTANT);
        long bits = (long) Reflection.item(record, Reflection.CONSTANT + 1) << 32 | low & 0xffffffffL;
        return switch (getType().getName()) {
            case "boolean" -> (Object) (low != 0);
            case "byte" -> (Object) (byte) low;
            case "char" -> (Object) (char) low;
            case "short" -> (Object) (short) low;
            case "int" -> (Object) low;
            case "long" -> (Object) bits;
            case "float" -> (Object) Engine.fromBits(low);
            case "double" -> (Object) Engine.fromBits(bits);
            default -> Texts.constant(low).intern();
        };
    }
}
