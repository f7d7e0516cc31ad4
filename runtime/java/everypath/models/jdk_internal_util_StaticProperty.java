package everypath.models;

final class jdk_internal_util_StaticProperty {
    static void initialise() {}

    static String javaLocaleUseOldISOCodes() {
        return "";
    }
}
