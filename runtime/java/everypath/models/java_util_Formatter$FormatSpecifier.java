package everypath.models;

import everypath.runtime.Vm;
import java.util.Locale;

final class java_util_Formatter$FormatSpecifier {
    void printDateTime(Object time, Locale locale) {
        throw Vm.unsupported("formatting a date or a time (locale data)");
    }
}
