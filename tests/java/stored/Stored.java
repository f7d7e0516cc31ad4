class Stored {
    static int main() {
        int count = 0;
        for (char letter : everypath.Everypath.anyChars("text", 3)) {
            count += letter >= 'a' ? 1 : 0;
        }
        return 6 / count;
    }
}
