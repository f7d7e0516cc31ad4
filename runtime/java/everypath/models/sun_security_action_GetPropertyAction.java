package everypath.models;

/** The library's own switches are all off, and that is no assumption of the user's. */
final class sun_security_action_GetPropertyAction {
    String defaultVal;

    native void construct(String name);

    native void construct(String name, String otherwise);

    Object run() {
        return defaultVal;
    }

    static java.util.Properties privilegedGetProperties() {
        return new java.util.Properties();
    }

    static String privilegedGetProperty(String name) {
        return null;
    }

    static String privilegedGetProperty(String name, String otherwise) {
        return otherwise;
    }
}
