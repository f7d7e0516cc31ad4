package everypath.models;

final class sun_security_action_GetBooleanAction {
    void construct(String name) {}

    Object run() {
        return Boolean.FALSE;
    }

    static boolean privilegedGetProperty(String name) {
        return false;
    }
}
