import everypath.Everypath;

/** A port of paths/sieve.c. */
class Sieve {
    static final int LIMIT = 60000;
    static boolean[] composite = new boolean[LIMIT];

    static int digestOfPrimes(int seed) {
        for (int i = 0; i < LIMIT; i++) {
            composite[i] = false;
        }
        for (int i = 2; i < LIMIT; i++) {
            if (composite[i]) {
                continue;
            }
            seed = (seed ^ i) * 16777619;
            for (int j = 2 * i; j < LIMIT; j += i) {
                composite[j] = true;
            }
        }
        return seed;
    }

    static int main() {
        int digest = (int) 2166136261L;
        for (int round = 0; round < 8; round++) {
            digest = digestOfPrimes(digest);
        }
        return Everypath.anyInt("guess") == digest ? 1 : 0;
    }
}
