package everypath.models;

import everypath.runtime.Builtins;
import everypath.runtime.Engine;

final class java_lang_StrictMath {
    static double sqrt(double x) {
        return Engine.sqrt(x);
    }

    static double floor(double x) {
        return Engine.floor(x);
    }

    static double ceil(double x) {
        return Engine.ceil(x);
    }

    static double rint(double x) {
        return Engine.rint(x);
    }

    static double atan2(double y, double x) {
        return Builtins.__everypath_libm_atan2(y, x);
    }

    static double IEEEremainder(double x, double y) {
        return Builtins.__everypath_libm_remainder(x, y);
    }

    static double sin(double x) {
        return Builtins.__everypath_libm_sin(x);
    }

    static double cos(double x) {
        return Builtins.__everypath_libm_cos(x);
    }

    static double tan(double x) {
        return Builtins.__everypath_libm_tan(x);
    }

    static double asin(double x) {
        return Builtins.__everypath_libm_asin(x);
    }

    static double acos(double x) {
        return Builtins.__everypath_libm_acos(x);
    }

    static double atan(double x) {
        return Builtins.__everypath_libm_atan(x);
    }

    static double sinh(double x) {
        return Builtins.__everypath_libm_sinh(x);
    }

    static double cosh(double x) {
        return Builtins.__everypath_libm_cosh(x);
    }

    static double tanh(double x) {
        return Builtins.__everypath_libm_tanh(x);
    }

    static double log(double x) {
        return Builtins.__everypath_libm_log(x);
    }

    static double log10(double x) {
        return Builtins.__everypath_libm_log10(x);
    }

    static double log1p(double x) {
        return Builtins.__everypath_libm_log1p(x);
    }

    static double expm1(double x) {
        return Builtins.__everypath_libm_expm1(x);
    }
}
