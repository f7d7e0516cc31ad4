package everypath.models;

final class jdk_internal_access_SharedSecrets {
    static jdk_internal_access_JavaLangAccess javaLangAccess;
    static jdk_internal_access_JavaUtilCollectionAccess javaUtilCollectionAccess;

    static void initialise() {}

    /** The JVM's start-up would have set it. */
    static jdk_internal_access_JavaLangAccess getJavaLangAccess() {
        if (javaLangAccess == null) {
            java_lang_System.setJavaLangAccess();
        }
        return javaLangAccess;
    }

    static jdk_internal_access_JavaUtilCollectionAccess getJavaUtilCollectionAccess() {
        java_util_ImmutableCollections$Access.prepare();
        return javaUtilCollectionAccess;
    }
}
