//! A worker's paths, both in order of age and as the leaves of the tree of forks between them.

use slab::Slab;

pub struct Frontier<P> {
    leaves: Slab<Leaf<P>>,
    forks: Slab<Fork>,
    root: Option<Link>,
    oldest: Option<LeafId>,
    newest: Option<LeafId>,
    waiting: usize,
    next_ticket: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LeafId(u32);

struct Leaf<P> {
    /// `None` while the path runs.
    path: Option<P>,
    /// Goes up each time that any path starts to wait.
    ticket: u64,
    parent: Option<u32>,
    older: Option<LeafId>,
    newer: Option<LeafId>,
}

struct Fork {
    parent: Option<u32>,
    children: [Link; 2],
}

#[derive(Clone, Copy, PartialEq)]
enum Link {
    Leaf(LeafId),
    Fork(u32),
}

impl<P> Frontier<P> {
    pub fn new() -> Self {
        Self {
            leaves: Slab::new(),
            forks: Slab::new(),
            root: None,
            oldest: None,
            newest: None,
            waiting: 0,
            next_ticket: 0,
        }
    }

    pub fn waiting(&self) -> usize {
        self.waiting
    }

    pub fn oldest(&self) -> Option<LeafId> {
        self.oldest
    }

    pub fn newest(&self) -> Option<LeafId> {
        self.newest
    }

    /// Makes a leaf for a path that forked off `beside`, or for one that has no relative here.
    pub fn add_leaf(&mut self, beside: Option<LeafId>) -> LeafId {
        let id =
            LeafId(
                self.leaves.insert(Leaf { path: None, ticket: 0, parent: None, older: None, newer: None })
                    as u32,
            );
        let Some(relative) = beside.map(Link::Leaf).or(self.root) else {
            self.root = Some(Link::Leaf(id));
            return id;
        };
        let parent = *self.parent(relative);
        let fork = self.forks.insert(Fork { parent, children: [relative, Link::Leaf(id)] }) as u32;
        self.replace_child(parent, relative, Link::Fork(fork));
        *self.parent(relative) = Some(fork);
        self.leaf(id).parent = Some(fork);
        id
    }

    /// The leaf's path must have been taken.
    pub fn remove_leaf(&mut self, id: LeafId) {
        let Some(fork) = self.leaves.remove(id.0 as usize).parent else {
            self.root = None;
            return;
        };
        let Fork { parent, children } = self.forks.remove(fork as usize);
        let other = children[usize::from(children[0] == Link::Leaf(id))];
        self.replace_child(parent, Link::Fork(fork), other);
        *self.parent(other) = parent;
    }

    /// Makes the path the newest that waits.
    pub fn put(&mut self, id: LeafId, path: P) {
        let older = self.newest.replace(id);
        *older.map_or(&mut self.oldest, |older| &mut self.leaves[older.0 as usize].newer) = Some(id);
        (self.waiting, self.next_ticket) = (self.waiting + 1, self.next_ticket + 1);
        let leaf = &mut self.leaves[id.0 as usize];
        (leaf.path, leaf.ticket, leaf.older, leaf.newer) = (Some(path), self.next_ticket, older, None);
    }

    pub fn take(&mut self, id: LeafId) -> P {
        let Leaf { older, newer, .. } = *self.leaf(id);
        *older.map_or(&mut self.oldest, |older| &mut self.leaves[older.0 as usize].newer) = newer;
        *newer.map_or(&mut self.newest, |newer| &mut self.leaves[newer.0 as usize].older) = older;
        self.waiting -= 1;
        self.leaf(id).path.take().expect("a listed leaf has a waiting path")
    }

    /// The path that waits at the leaf, if it is still the one with this ticket.
    pub fn get(&self, id: LeafId, ticket: u64) -> Option<&P> {
        self.leaves.get(id.0 as usize).filter(|leaf| leaf.ticket == ticket)?.path.as_ref()
    }

    pub fn path_mut(&mut self, id: LeafId) -> &mut P {
        self.leaf(id).path.as_mut().expect("a listed leaf has a waiting path")
    }

    /// The waiting paths with their tickets, newest first.
    pub fn by_age(&self) -> impl Iterator<Item = (LeafId, u64, &P)> {
        let ids = std::iter::successors(self.newest, |id| self.leaves[id.0 as usize].older);
        ids.filter_map(|id| {
            let leaf = &self.leaves[id.0 as usize];
            Some((id, leaf.ticket, leaf.path.as_ref()?))
        })
    }

    /// Walks down from the root, tossing a coin at each fork. No path may be running.
    pub fn random_leaf(&self, mut toss: impl FnMut() -> bool) -> Option<LeafId> {
        let mut link = self.root?;
        loop {
            match link {
                Link::Leaf(id) => return Some(id),
                Link::Fork(fork) => link = self.forks[fork as usize].children[usize::from(toss())],
            }
        }
    }

    fn leaf(&mut self, id: LeafId) -> &mut Leaf<P> {
        &mut self.leaves[id.0 as usize]
    }

    fn parent(&mut self, link: Link) -> &mut Option<u32> {
        match link {
            Link::Leaf(id) => &mut self.leaf(id).parent,
            Link::Fork(fork) => &mut self.forks[fork as usize].parent,
        }
    }

    fn replace_child(&mut self, parent: Option<u32>, old: Link, new: Link) {
        match parent.map(|parent| &mut self.forks[parent as usize].children) {
            Some(children) => children[usize::from(children[1] == old)] = new,
            None => self.root = Some(new),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Frontier;

    #[test]
    fn every_path_comes_out_once_however_they_are_picked() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut frontier = Frontier::new();
        let first = frontier.add_leaf(None);
        frontier.put(first, 1u32);
        let mut ended = Vec::new();
        while frontier.waiting() > 0 {
            let picks = [frontier.oldest(), frontier.newest(), frontier.random_leaf(|| random.bool())];
            let leaf = picks[random.usize(..3)].unwrap();
            let number = frontier.take(leaf);
            if number >= 512 {
                ended.push(number);
                frontier.remove_leaf(leaf);
            } else {
                let sibling = frontier.add_leaf(Some(leaf));
                frontier.put(sibling, 2 * number);
                frontier.put(leaf, 2 * number + 1);
            }
            assert_eq!(frontier.by_age().count(), frontier.waiting());
        }
        ended.sort_unstable();
        assert_eq!(ended, (512..1024).collect::<Vec<_>>());
    }

    #[test]
    fn a_random_walk_favours_no_subtree_for_its_size() {
        let mut frontier = Frontier::<()>::new();
        let lone = frontier.add_leaf(None);
        let mut deepest = frontier.add_leaf(Some(lone));
        (0..100).for_each(|_| deepest = frontier.add_leaf(Some(deepest)));
        let mut random = fastrand::Rng::with_seed(1);
        let hits = (0..1000).filter(|_| frontier.random_leaf(|| random.bool()) == Some(lone)).count();
        assert!((420..580).contains(&hits), "{hits}");
    }
}
