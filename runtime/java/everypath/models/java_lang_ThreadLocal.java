package everypath.models;

class java_lang_ThreadLocal {
    private boolean isSet;
    private Object held;

    static void initialise() {}

    void construct() {}

    native Object initialValue();

    Object get() {
        if (!isSet) {
            held = initialValue();
            isSet = true;
        }
        return held;
    }

    void set(Object value) {
        held = value;
        isSet = true;
    }

    void remove() {
        isSet = false;
    }
}
