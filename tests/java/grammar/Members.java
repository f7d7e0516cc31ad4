import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** Describes each class that its arguments name. One that begins with a `+` is initialised. */
public final class Members {
    public static final class Sample {
        public static final long BIG = -5_000_000_000L;
        public static final float THIRD = 1f / 3;
        public static final char LETTER = 'x';
        public static final String WORD = "word";

        private Sample(int[][] grid, Members owner) throws IOException {}
    }

    static final class Initialised {
        static final List<String> NAMES = new ArrayList<>();
    }

    private Members() {}

    public static void main(String[] arguments) throws IllegalAccessException {
        for (String name : arguments) {
            try {
                describe(name.startsWith("+") ? Class.forName(name.substring(1)) : ClassLoader.getSystemClassLoader().loadClass(name));
            } catch (ClassNotFoundException missing) {
                System.out.println(missing);
            }
        }
    }

    private static void describe(Class<?> type) throws IllegalAccessException {
        List<String> lines = new ArrayList<>();
        for (Method method : type.getDeclaredMethods()) {
            lines.add(method.getName() + method.getModifiers() + Arrays.toString(method.getParameterTypes()) + method.getReturnType()
                + Arrays.toString(method.getExceptionTypes()));
        }
        for (Constructor<?> constructor : type.getDeclaredConstructors()) {
            lines.add(constructor.getName() + constructor.getModifiers() + Arrays.toString(constructor.getParameterTypes())
                + Arrays.toString(constructor.getExceptionTypes()));
        }
        for (Field field : type.getDeclaredFields()) {
            boolean isConstant = Modifier.isPublic(field.getModifiers()) && (field.getType().isPrimitive() || field.getType() == String.class);
            lines.add(field.getName() + field.getModifiers() + field.getType() + (isConstant ? field.get(null) : ""));
        }
        for (Class<?> member : type.getDeclaredClasses()) {
            lines.add(member + " in " + member.getDeclaringClass());
        }
        Collections.sort(lines);
        System.out.println(type + "\n" + String.join("\n", lines));
    }
}
