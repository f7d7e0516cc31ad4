//! A map of bounded size, which forgets what has not been used lately.

use everypath_term::Term;
use rustc_hash::FxHashMap;

/// Entries have weights, which stand for the number of terms that they keep alive.
pub(crate) struct Cache<V> {
    recent: FxHashMap<Term, (V, usize)>,
    older: FxHashMap<Term, (V, usize)>,
    recent_weight: usize,
    capacity: usize,
}

impl<V> Cache<V> {
    pub fn new(capacity: usize) -> Self {
        Self { recent: FxHashMap::default(), older: FxHashMap::default(), recent_weight: 0, capacity }
    }

    pub fn is_empty(&self) -> bool {
        self.recent.is_empty() && self.older.is_empty()
    }

    #[inline]
    pub fn get(&mut self, key: &Term) -> Option<&mut V> {
        if !self.recent.contains_key(key) {
            let (value, weight) = self.older.remove(key)?;
            self.insert(key, value, weight);
        }
        self.recent.get_mut(key).map(|(value, _)| value)
    }

    pub fn take(&mut self, key: &Term) -> Option<V> {
        let recent = self.recent.remove(key).inspect(|(_, weight)| self.recent_weight -= weight);
        recent.or_else(|| self.older.remove(key)).map(|(value, _)| value)
    }

    /// The key must not be present.
    pub fn insert(&mut self, key: &Term, value: V, weight: usize) {
        if weight > self.capacity {
            return;
        }
        if self.recent_weight + weight > self.capacity {
            self.older = std::mem::take(&mut self.recent);
            self.recent_weight = 0;
        }
        self.recent_weight += weight;
        self.recent.insert(key.clone(), (value, weight));
    }
}
