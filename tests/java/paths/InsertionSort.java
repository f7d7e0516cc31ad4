import everypath.Everypath;

/** A port of paths/insertion_sort.c. */
class InsertionSort {
    static int main() {
        int[] a = Everypath.anyInts("a", 6);
        for (int i = 1; i < a.length; i++) {
            int key = a[i];
            int j = i;
            for (; j > 0 && a[j - 1] > key; j--) {
                a[j] = a[j - 1];
            }
            a[j] = key;
        }
        for (int i = 1; i < a.length; i++) {
            assert a[i - 1] <= a[i];
        }
        return 0;
    }
}
