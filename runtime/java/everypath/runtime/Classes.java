package everypath.runtime;

import everypath.models.java_lang_Class;

/** Reads the record that lowering has made of each class. A class is known by its number. */
public final class Classes {
    public static final int NONE = -1;
    public static final int PRIMITIVES = 9;

    /** The words of a record. The first three are texts, and the last two lists of classes. */
    public static final int NAME = 0;
    public static final int SIMPLE_NAME = 1;
    public static final int OUTER_NAME = 2;
    public static final int FLAGS = 3;
    /** Of an instance, or of an element. */
    public static final int BYTES = 4;
    public static final int SUPERCLASS = 5;
    public static final int COMPONENT = 6;
    public static final int ARRAY = 7;
    public static final int INTERFACES = 8;
    public static final int SUPERTYPES = 9;
    private static final int WORDS = 10;

    private static Object[] objects;

    private Classes() {}

    public static int of(Object object) {
        return Engine.getInt(object, 0);
    }

    public static int count() {
        return constant(4);
    }

    public static int constant(int offset) {
        return Engine.getInt(Engine.constants(), offset);
    }

    public static int word(int type, int word) {
        Object constants = Engine.constants();
        return Engine.getInt(constants, Engine.getInt(constants, 0) + 4 * (WORDS * type + word));
    }

    public static String name(int type) {
        return Texts.constant(word(type, NAME));
    }

    public static boolean isSubtype(int type, int wider) {
        if (type == wider) {
            return true;
        }
        int list = word(type, SUPERTYPES);
        for (int index = constant(list); index > 0; index--) {
            if (constant(list + 4 * index) == wider) {
                return true;
            }
        }
        return false;
    }

    public static Class<?> objectOf(int type) {
        if (type == NONE) {
            return null;
        }
        if (objects == null) {
            objects = new Object[count()];
        }
        if (objects[type] == null) {
            java_lang_Class made = Engine.allocate(java_lang_Class.class);
            made.number = type;
            objects[type] = made;
        }
        return (Class<?>) objects[type];
    }

    public static int numberOf(Class<?> type) {
        return ((java_lang_Class) (Object) type).number;
    }
}
