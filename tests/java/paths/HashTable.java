import everypath.Everypath;

/** A port of paths/hash_table.c. */
class HashTable {
    static final int SLOTS = 8;
    static char[] slots = new char[SLOTS];

    static int add(char key) {
        int i = (key * 31 >>> 3) % SLOTS;
        while (slots[i] != 0) {
            if (slots[i] == key) {
                return 0;
            }
            i = (i + 1) % SLOTS;
        }
        slots[i] = key;
        return 1;
    }

    static int main() {
        int added = 0;
        for (char key : Everypath.anyChars("keys", 5)) {
            Everypath.assume(key != 0);
            added += add(key);
        }
        return added;
    }
}
