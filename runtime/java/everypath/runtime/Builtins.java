package everypath.runtime;

/** The machine's own functions, by their names there. A text is an address from {@link Texts#forBuiltin}. */
public final class Builtins {
    private Builtins() {}

    public static native Object __everypath_new(long bytes, int type);

    public static native void __everypath_trace_stack(Throwable thrown, Object trace);

    public static native void __everypath_uncaught(boolean isAssertion, Object trace);

    /** Where output is kept, it also returns true in a copy of the path. That must end in {@code __everypath_exit_at_once}. */
    public static native boolean __everypath_aside();

    public static native void __everypath_put_if(boolean condition, int descriptor, int value);

    public static native void __everypath_exit(int status);

    public static native void __everypath_exit_at_once(int status);

    public static native void __everypath_unsupported(Object construct);

    public static native void __everypath_assumes(Object sentence);

    public static native void __everypath_make_typed(Object address, long bytes, Object name, int type, boolean isArray);

    public static native void klee_make_symbolic(Object address, long bytes, Object name);

    public static native boolean __everypath_has_concrete_inputs();

    /** Returns the address of the file's bytes, or null past the last file. The other arguments are addresses that it writes to. */
    public static native Object __everypath_given_file(int index, Object path, Object mode, Object size);

    public static native long __everypath_fix(long value, Object what);

    public static native void __everypath_keep_apart(long shape);

    public static native void klee_assume(boolean condition);

    public static native double __everypath_libm_sin(double x);

    public static native double __everypath_libm_cos(double x);

    public static native double __everypath_libm_tan(double x);

    public static native double __everypath_libm_asin(double x);

    public static native double __everypath_libm_acos(double x);

    public static native double __everypath_libm_atan(double x);

    public static native double __everypath_libm_atan2(double y, double x);

    public static native double __everypath_libm_sinh(double x);

    public static native double __everypath_libm_cosh(double x);

    public static native double __everypath_libm_tanh(double x);

    public static native double __everypath_libm_log(double x);

    public static native double __everypath_libm_log10(double x);

    public static native double __everypath_libm_log1p(double x);

    public static native double __everypath_libm_expm1(double x);

    public static native double __everypath_libm_remainder(double x, double y);
}
