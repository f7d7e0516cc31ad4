package everypath.models;

import everypath.runtime.Classes;
import everypath.runtime.Engine;
import everypath.runtime.Texts;
import everypath.runtime.Vm;
import java.util.HashMap;
import java.util.Map;

/** All else that a class can be asked is reflection. */
public final class java_lang_Class {
    private static final int INTERFACE = 0x200;
    private static final int SUPER = 0x20;

    public int number;
    String name;
    Object[] enumConstants;
    Map<String, Object> enumConstantDirectory;

    static void initialise() {}

    static Class<?> getPrimitiveClass(String name) {
        int number = 0;
        while (!Classes.name(number).equals(name)) {
            number++;
        }
        return Classes.objectOf(number);
    }

    private int word(int word) {
        return Classes.word(number, word);
    }

    String getName() {
        return name == null ? name = Classes.name(number).intern() : name;
    }

    String getSimpleName() {
        if (isArray()) {
            return getComponentType().getSimpleName() + "[]";
        }
        int nested = word(Classes.SIMPLE_NAME);
        return nested == Classes.NONE ? getName().substring(getName().lastIndexOf('.') + 1) : Texts.constant(nested);
    }

    String getCanonicalName() {
        if (isArray()) {
            String element = getComponentType().getCanonicalName();
            return element == null ? null : element + "[]";
        }
        if (word(Classes.SIMPLE_NAME) == Classes.NONE) {
            return getName();
        }
        return isMemberClass() ? Texts.constant(word(Classes.OUTER_NAME)).replace('$', '.') + "." + getSimpleName() : null;
    }

    boolean isMemberClass() {
        return word(Classes.OUTER_NAME) != Classes.NONE;
    }

    boolean isAnonymousClass() {
        return getSimpleName().isEmpty();
    }

    int getModifiers() {
        return word(Classes.FLAGS) & ~SUPER;
    }

    boolean isInterface() {
        return (word(Classes.FLAGS) & INTERFACE) != 0;
    }

    boolean isArray() {
        return word(Classes.COMPONENT) != Classes.NONE;
    }

    boolean isPrimitive() {
        return number < Classes.PRIMITIVES;
    }

    /** Only the library asks, to see whether it can spare a copy. */
    ClassLoader getClassLoader0() {
        return null;
    }

    boolean isHidden() {
        return false;
    }

    Class<?> getComponentType() {
        return Classes.objectOf(word(Classes.COMPONENT));
    }

    Class<?> getSuperclass() {
        return isInterface() ? null : Classes.objectOf(word(Classes.SUPERCLASS));
    }

    Class<?>[] getInterfaces() {
        int list = word(Classes.INTERFACES);
        Class<?>[] interfaces = new Class<?>[Classes.constant(list)];
        for (int index = 0; index < interfaces.length; index++) {
            interfaces[index] = Classes.objectOf(Classes.constant(list + 4 + 4 * index));
        }
        return interfaces;
    }

    boolean isInstance(Object object) {
        return object != null && Classes.isSubtype(Classes.of(object), number);
    }

    boolean isAssignableFrom(Class<?> other) {
        return Classes.isSubtype(Classes.numberOf(other), number);
    }

    Object[] getEnumConstantsShared() {
        if (enumConstants == null && isEnum()) {
            enumConstants = Engine.enumValues(number);
        }
        return enumConstants;
    }

    Map<String, Object> enumConstantDirectory() {
        if (enumConstantDirectory == null) {
            if (!isEnum()) {
                throw new IllegalArgumentException(getName() + " is not an enum class");
            }
            enumConstantDirectory = new HashMap<>();
            for (Object constant : getEnumConstantsShared()) {
                enumConstantDirectory.put(((Enum<?>) constant).name(), constant);
            }
        }
        return enumConstantDirectory;
    }

    native boolean isEnum();

    native Object[] getEnumConstants();

    native Object cast(Object object);

    native String cannotCastMsg(Object object);

    native Class<?> asSubclass(Class<?> wider);

    native String getTypeName();

    native Class<?> componentType();

    @Override
    public native String toString();
}
