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
    char perMill;
    char percent;
    char digit;
    char patternSeparator;
    char exponential;
    char monetarySeparator;
    char monetaryGroupingSeparator;
    String infinity;
    String NaN;
    String exponentialSeparator;
    String perMillText;
    String percentText;
    String minusSignText;
    Locale locale;

    static void initialise() {}

    static DecimalFormatSymbols getInstance(Locale locale) {
        if (locale != Locale.US && locale != Locale.ENGLISH && locale != Locale.ROOT) {
            throw Vm.unsupported("numbers in a locale other than English (locale data)");
        }
        java_text_DecimalFormatSymbols symbols = Engine.allocate(java_text_DecimalFormatSymbols.class);
        symbols.zeroDigit = '0';
        symbols.groupingSeparator = symbols.monetaryGroupingSeparator = ',';
        symbols.decimalSeparator = symbols.monetarySeparator = '.';
        symbols.minusSign = '-';
        symbols.perMill = '\u2030';
        symbols.percent = '%';
        symbols.digit = '#';
        symbols.patternSeparator = ';';
        symbols.exponential = 'E';
        symbols.infinity = "\u221e";
        symbols.NaN = "NaN";
        symbols.exponentialSeparator = "E";
        symbols.perMillText = "\u2030";
        symbols.percentText = "%";
        symbols.minusSignText = "-";
        symbols.locale = locale;
        return (DecimalFormatSymbols) (Object) symbols;
    }
}
