//! Collections that are cloned in constant time and share their structure afterwards.

use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

/// A hash map without removal or iteration. Each node holds one entry and branches on two bits of the hash.
#[derive(Clone)]
pub(crate) struct Map<K, V>(Branch<K, V>);

type Branch<K, V> = Option<Arc<MapNode<K, V>>>;

#[derive(Clone)]
struct MapNode<K, V> {
    key: K,
    children: [Branch<K, V>; 4],
    value: V,
}

impl<K, V> Default for Map<K, V> {
    fn default() -> Self {
        Self(None)
    }
}

impl<K: Copy + Eq + Hash, V: Clone> Map<K, V> {
    #[inline]
    pub fn get(&self, key: K) -> Option<&V> {
        let mut hash = FxBuildHasher.hash_one(key);
        let mut node = self.0.as_deref()?;
        while node.key != key {
            node = node.children[hash as usize % 4].as_deref()?;
            hash = hash.rotate_right(2);
        }
        Some(&node.value)
    }

    pub fn insert(&mut self, key: K, value: V) {
        let mut hash = FxBuildHasher.hash_one(key);
        let mut branch = &mut self.0;
        while let Some(shared) = branch {
            let node = Arc::make_mut(shared);
            if node.key == key {
                node.value = value;
                return;
            }
            branch = &mut node.children[hash as usize % 4];
            hash = hash.rotate_right(2);
        }
        *branch = Some(Arc::new(MapNode { key, children: Default::default(), value }));
    }
}

/// A list that grows at the front.
#[derive(Clone)]
pub(crate) struct List<T>(Option<Arc<ListNode<T>>>);

struct ListNode<T> {
    item: T,
    rest: List<T>,
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> List<T> {
    pub fn push(&mut self, item: T) {
        self.0 = Some(Arc::new(ListNode { item, rest: Self(self.0.take()) }));
    }

    /// The newest item comes first.
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        std::iter::successors(self.0.as_deref(), |node| node.rest.0.as_deref()).map(|node| &node.item)
    }
}

/// A list can be too long to drop by recursion.
impl<T> Drop for List<T> {
    fn drop(&mut self) {
        let mut next = self.0.take();
        while let Some(mut node) = next.and_then(Arc::into_inner) {
            next = node.rest.0.take();
        }
    }
}
