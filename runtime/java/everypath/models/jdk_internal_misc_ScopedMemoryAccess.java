package everypath.models;

final class jdk_internal_misc_ScopedMemoryAccess {
    static void registerNatives() {}
}
