package everypath.models;

import everypath.runtime.Classes;
import everypath.runtime.Reflection;
import everypath.runtime.Texts;

final class java_lang_reflect_Method {
    Class<?> clazz;
    int record;

    native Class<?> getDeclaringClass();

    int getModifiers() {
        return Reflection.item(record, Reflection.FLAGS);
    }

    int getParameterCount() {
        return Reflection.length(Reflection.item(record, Reflection.PARAMETERS));
    }

    Class<?>[] getParameterTypes() {
        return Reflection.classes(Reflection.item(record, Reflection.PARAMETERS));
    }

    Class<?>[] getExceptionTypes() {
        return Reflection.classes(Reflection.item(record, Reflection.EXCEPTIONS));
    }

    String getName() {
        return Texts.constant(Reflection.item(record, Reflection.NAME)).intern();
    }

    Class<?> getReturnType() {
        return Classes.objectOf(Reflection.item(record, Reflection.TYPE));
    }

    native boolean isBridge();
}
