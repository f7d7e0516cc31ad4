package everypath.models;

import everypath.runtime.Vm;

final class java_lang_Runtime {
    static native void initialise();

    native void construct();

    static native Runtime getRuntime();

    int availableProcessors() {
        return 1;
    }

    void gc() {}

    void exit(int status) {
        Vm.exit(status);
    }

    void halt(int status) {
        Vm.exit(status);
    }
}
