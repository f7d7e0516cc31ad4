package everypath.models;

import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.text.NumberFormat;
import java.util.Locale;

final class java_text_NumberFormat {
    /** Scanner asks for it. */
    static NumberFormat getNumberInstance(Locale locale) {
        return new DecimalFormat("#,##0.###", DecimalFormatSymbols.getInstance(locale));
    }
}
