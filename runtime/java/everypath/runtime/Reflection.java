package everypath.runtime;

/** Reads the tables that lowering makes for a program that finds classes by name or lists their members. */
public final class Reflection {
    /** The words of a class's record. The first four are lists, or NONE where they are not known. */
    public static final int METHODS = 0;
    public static final int CONSTRUCTORS = 1;
    public static final int FIELDS = 2;
    public static final int CLASSES = 3;
    public static final int OUTER = 4;
    /** Where the statics say whether it is initialised. It is 0 if the program could not tell. */
    private static final int STATE = 5;
    public static final int IS_USERS = 6;
    private static final int WORDS = 7;

    /** The words of a member's record. A field has its constant in place of the last two, if it has one. */
    public static final int NAME = 0;
    public static final int FLAGS = 1;
    public static final int TYPE = 2;
    public static final int PARAMETERS = 3;
    public static final int EXCEPTIONS = 4;
    public static final int CONSTANT = 3;

    private static final int TABLES = 8;

    private Reflection() {}

    public static int length(int list) {
        return Classes.constant(list);
    }

    public static int item(int list, int index) {
        return Classes.constant(list + 4 + 4 * index);
    }

    public static int word(int type, int word) {
        return item(table(1), WORDS * type + word);
    }

    private static int table(int index) {
        int tables = Classes.constant(TABLES);
        if (tables == Classes.NONE || item(tables, index) == Classes.NONE) {
            throw Vm.unsupported("reflection that the program's own code does not call for");
        }
        return item(tables, index);
    }

    public static int members(int type, int word) {
        int list = word(type, word);
        if (list == Classes.NONE) {
            throw Vm.unsupported("the members of " + Classes.name(type) + " (reflection)");
        }
        Vm.assumes("reflection lists the members of a class in the order of its file");
        return list;
    }

    public static Class<?>[] classes(int list) {
        Class<?>[] classes = new Class<?>[length(list)];
        for (int index = 0; index < classes.length; index++) {
            classes[index] = Classes.objectOf(item(list, index));
        }
        return classes;
    }

    /** As the system's class loader finds it. The table has a hash and a class for each name that exists, in order. */
    public static Class<?> find(String name) throws ClassNotFoundException {
        int names = table(0);
        int hash = name.hashCode();
        int first = 0;
        for (int end = length(names) / 2; first < end; ) {
            int middle = first + end >>> 1;
            if (item(names, 2 * middle) < hash) {
                first = middle + 1;
            } else {
                end = middle;
            }
        }
        boolean mayExist = false;
        for (int at = 2 * first; at < length(names) && item(names, at) == hash; at += 2) {
            int type = item(names, at + 1);
            if (type != Classes.NONE && Classes.name(type).equals(name)) {
                return Classes.objectOf(type);
            }
            mayExist |= type == Classes.NONE;
        }
        if (mayExist) {
            throw Vm.unsupported("finding " + name + ", which the program's code does not name (reflection)");
        }
        if (isOdd(name)) {
            throw Vm.unsupported("finding a class by the name of an array or a file (reflection)");
        }
        throw new ClassNotFoundException(name);
    }

    private static boolean isOdd(String name) {
        boolean isOdd = false;
        char last = '.';
        for (int index = 0; index < name.length(); index++) {
            char next = name.charAt(index);
            isOdd |= next == '[' | next == '/' | next == '.' & last == '.';
            last = next;
        }
        return isOdd;
    }

    public static void expectInitialised(Class<?> type) {
        int state = word(Classes.numberOf(type), STATE);
        if (state == Classes.NONE || state != 0 && Engine.getByte(Engine.statics(), state) != Vm.BEGUN) {
            throw Vm.unsupported("initialising " + type.getName() + " (reflection)");
        }
    }
}
