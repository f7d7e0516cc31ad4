package everypath.models;

import everypath.runtime.Engine;
import everypath.runtime.Vm;
import java.text.DecimalFormatSymbols;
import java.util.Locale;

final class java_text_DecimalFormatSymbols {
    char zeroDigit;
    char groupingSeparator;
    char decimalSeparator;
    char minusSign;
    Locale locale;

    static void initialise() {}

    static DecimalFormatSymbols getInstance(Locale locale) {
        if (locale != Locale.US && locale != Locale.ENGLISH && locale != Locale.ROOT) {
            throw Vm.unsupported("numbers in a locale other than English (locale data)");
        }
        java_text_DecimalFormatSymbols symbols = Engine.allocate(java_text_DecimalFormatSymbols.class);
        symbols.zeroDigit = '0';
        symbols.groupingSeparator = ',';
        symbols.decimalSeparator = '.';
        symbols.minusSign = '-';
        symbols.locale = locale;
        return (DecimalFormatSymbols) (Object) symbols;
    }
}
