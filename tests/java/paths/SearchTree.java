import everypath.Everypath;

/** A port of paths/search_tree.c. */
class SearchTree {
    int key;
    SearchTree left;
    SearchTree right;

    static SearchTree insert(SearchTree tree, int key) {
        if (tree == null) {
            tree = new SearchTree();
            tree.key = key;
        } else if (key < tree.key) {
            tree.left = insert(tree.left, key);
        } else if (key > tree.key) {
            tree.right = insert(tree.right, key);
        }
        return tree;
    }

    static int size(SearchTree tree) {
        return tree == null ? 0 : 1 + size(tree.left) + size(tree.right);
    }

    static int main() {
        SearchTree tree = null;
        for (int key : Everypath.anyInts("keys", 5)) {
            tree = insert(tree, key);
        }
        return size(tree);
    }
}
