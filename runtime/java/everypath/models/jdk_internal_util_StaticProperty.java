package everypath.models;

import everypath.runtime.Vm;

/** Its initialiser would find no properties, and fail. */
final class jdk_internal_util_StaticProperty {
    static void initialise() {
        throw Vm.unsupported("the properties that the JVM starts with (the host)");
    }
}
