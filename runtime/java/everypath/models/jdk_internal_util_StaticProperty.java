package everypath.models;

final class jdk_internal_util_StaticProperty {
    static void initialise() {}

    static String fileEncoding() {
        return "UTF-8";
    }

    static String javaLocaleUseOldISOCodes() {
        return "";
    }
}
