package everypath.models;

import everypath.runtime.Reflection;

final class java_lang_reflect_Constructor {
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

    native String getName();
}
