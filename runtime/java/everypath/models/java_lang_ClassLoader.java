package everypath.models;

import everypath.runtime.Engine;
import everypath.runtime.Reflection;
import everypath.runtime.Vm;

/** A program can make loaders of its own, but only the system's finds classes. */
class java_lang_ClassLoader {
    private static ClassLoader system;

    static void initialise() {}

    void construct() {}

    void construct(ClassLoader parent) {}

    static ClassLoader getSystemClassLoader() {
        if (system == null) {
            system = (ClassLoader) (Object) Engine.allocate(jdk_internal_loader_ClassLoaders$AppClassLoader.class);
        }
        return system;
    }

    static void expectSystem(Object loader) {
        if (loader != getSystemClassLoader()) {
            throw Vm.unsupported("a class loader other than the system's (reflection)");
        }
    }

    Class<?> loadClass(String name) throws ClassNotFoundException {
        expectSystem(this);
        return Reflection.find(name);
    }
}
