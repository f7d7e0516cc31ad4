package everypath.models;

final class jdk_internal_misc_VM {
    static void initialise() {}

    static int initLevel() {
        return 4;
    }

    static boolean isBooted() {
        return true;
    }

    static boolean isModuleSystemInited() {
        return true;
    }

    static String getSavedProperty(String name) {
        return null;
    }
}
