package everypath.models;

import everypath.runtime.Classes;
import everypath.runtime.Engine;
import everypath.runtime.Reflection;
import everypath.runtime.Texts;
import everypath.runtime.Vm;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;

/** All else that a class can be asked cuts the path. */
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

    String getPackageName() {
        if (isArray()) {
            return getComponentType().getPackageName();
        }
        return isPrimitive() ? "java.lang" : getName().substring(0, Math.max(0, getName().lastIndexOf('.')));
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
        return Reflection.classes(word(Classes.INTERFACES));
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

    static Class<?> forName(String name) throws ClassNotFoundException {
        return forName(name, true, ClassLoader.getSystemClassLoader());
    }

    static Class<?> forName(String name, boolean initialises, ClassLoader loader) throws ClassNotFoundException {
        java_lang_ClassLoader.expectSystem(loader);
        Class<?> found = Reflection.find(name);
        if (initialises) {
            Reflection.expectInitialised(found);
        }
        return found;
    }

    ClassLoader getClassLoader() {
        if (Reflection.word(number, Reflection.IS_USERS) == 0) {
            throw Vm.unsupported("the loader of " + getName() + " (reflection)");
        }
        return ClassLoader.getSystemClassLoader();
    }

    Class<?> getDeclaringClass() {
        int outer = Reflection.word(number, Reflection.OUTER);
        if (outer == Classes.NONE && isMemberClass()) {
            throw Vm.unsupported("the class around " + getName() + ", which is missing");
        }
        return Classes.objectOf(outer);
    }

    Class<?>[] getDeclaredClasses() {
        return Reflection.classes(Reflection.members(number, Reflection.CLASSES));
    }

    Method[] getDeclaredMethods() {
        int list = Reflection.members(number, Reflection.METHODS);
        java_lang_reflect_Method[] all = new java_lang_reflect_Method[Reflection.length(list)];
        for (int index = 0; index < all.length; index++) {
            all[index] = Engine.allocate(java_lang_reflect_Method.class);
            all[index].clazz = Classes.objectOf(number);
            all[index].record = Reflection.item(list, index);
        }
        return (Method[]) (Object) all;
    }

    Constructor<?>[] getDeclaredConstructors() {
        int list = Reflection.members(number, Reflection.CONSTRUCTORS);
        java_lang_reflect_Constructor[] all = new java_lang_reflect_Constructor[Reflection.length(list)];
        for (int index = 0; index < all.length; index++) {
            all[index] = Engine.allocate(java_lang_reflect_Constructor.class);
            all[index].clazz = Classes.objectOf(number);
            all[index].record = Reflection.item(list, index);
        }
        return (Constructor<?>[]) (Object) all;
    }

    Field[] getDeclaredFields() {
        int list = Reflection.members(number, Reflection.FIELDS);
        java_lang_reflect_Field[] all = new java_lang_reflect_Field[Reflection.length(list)];
        for (int index = 0; index < all.length; index++) {
            all[index] = Engine.allocate(java_lang_reflect_Field.class);
            all[index].clazz = Classes.objectOf(number);
            all[index].record = Reflection.item(list, index);
        }
        return (Field[]) (Object) all;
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
