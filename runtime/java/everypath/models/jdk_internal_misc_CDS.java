package everypath.models;

final class jdk_internal_misc_CDS {
    static void initialise() {}

    static void initializeFromArchive(Class<?> type) {}

    static boolean isDumpingArchive() {
        return false;
    }

    /** The order of Set.of and Map.of, which the JVM changes with each start. */
    static long getRandomSeedForDumping() {
        return 1;
    }
}
