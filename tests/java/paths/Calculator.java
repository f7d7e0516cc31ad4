import everypath.Everypath;

/** A port of paths/calculator.c. */
class Calculator {
    static byte[] text;
    static int at;
    static int failed;

    static int atom() {
        while (text[at] == ' ') {
            at++;
        }
        if (text[at] == '-') {
            at++;
            return -atom();
        }
        if (text[at] == '(') {
            at++;
            int inner = sum();
            if (text[at] == ')') {
                at++;
            } else {
                failed = 1;
            }
            return inner;
        }
        if (text[at] < '0' || text[at] > '9') {
            failed = 1;
        }
        int number = 0;
        while (text[at] >= '0' && text[at] <= '9') {
            number = number * 10 + text[at++] - '0';
        }
        return number;
    }

    static int product() {
        int value = atom();
        while (failed == 0 && text[at] == '*') {
            at++;
            value *= atom();
        }
        return value;
    }

    static int sum() {
        int value = product();
        while (failed == 0 && (text[at] == '+' || text[at] == '-')) {
            if (text[at++] == '+') {
                value += product();
            } else {
                value -= product();
            }
        }
        return value;
    }

    static int main() {
        text = Everypath.anyBytes("text", 7);
        text[6] = 0;
        sum();
        return failed;
    }
}
