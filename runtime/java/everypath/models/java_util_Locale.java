package everypath.models;

import java.util.Locale;

final class java_util_Locale {
    static Locale initDefault() {
        return Locale.US;
    }

    static Locale initDefault(Locale.Category category) {
        return Locale.US;
    }
}
