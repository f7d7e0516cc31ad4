package everypath.models;

import java.util.List;

/** The real messages come from String.format, which would be in every program then. */
final class jdk_internal_util_Preconditions {
    static String outOfBoundsMessage(String check, List<?> numbers) {
        Object first = numbers.get(0);
        Object second = numbers.get(1);
        String range = switch (check) {
            case "checkIndex" -> "Index " + first;
            case "checkFromToIndex" -> "Range [" + first + ", " + second + ")";
            default -> "Range [" + first + ", " + first + " + " + second + ")";
        };
        return range + " out of bounds for length " + numbers.get(numbers.size() - 1);
    }
}
