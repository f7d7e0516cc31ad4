package everypath.models;

import everypath.runtime.Builtins;
import everypath.runtime.Classes;
import everypath.runtime.Engine;
import everypath.runtime.Vm;

final class java_lang_Object {
    Class<?> final_getClass() {
        return Classes.objectOf(Classes.of(this));
    }

    @Override
    public int hashCode() {
        return System.identityHashCode(this);
    }

    /** No other thread can be waiting. */
    void final_notify() {
        Vm.assumes("notify and notifyAll are called with their lock held");
    }

    void final_notifyAll() {
        notify();
    }

    @Override
    public native boolean equals(Object other);

    @Override
    protected Object clone() throws CloneNotSupportedException {
        Object self = this;
        int type = Classes.of(self);
        if (!(self instanceof Cloneable)) {
            throw new CloneNotSupportedException(Classes.name(type));
        }
        long bytes = Classes.word(type, Classes.BYTES);
        if (Classes.word(type, Classes.COMPONENT) != Classes.NONE) {
            bytes = Engine.ELEMENTS + bytes * Engine.getInt(self, 4);
        }
        Object copy = Builtins.__everypath_new(bytes, type);
        Engine.putInt(copy, 4, Engine.getInt(self, 4));
        Engine.move(Engine.at(self, Engine.ELEMENTS), Engine.at(copy, Engine.ELEMENTS), bytes - Engine.ELEMENTS);
        return copy;
    }
}
