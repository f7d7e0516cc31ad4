//! What is known on one path.

use everypath_term::{Bounds, Model, Term, TermId};
use smallvec::SmallVec;

use crate::fact::Fact;
use crate::persistent::{List, Map};
use crate::value_set::ValueSet;

/// The constraints of a path, and a model that satisfies them. It is cloned in constant time.
#[derive(Clone, Default)]
pub struct PathCondition {
    model: Model,
    constraints: List<Term>,
    /// Says exactly what the constraints say, with one fact for each subject.
    facts: Map<TermId, Fact>,
    /// A union-find forest over the input bytes that the subjects read.
    bytes: Map<u32, Membership>,
}

#[derive(Clone)]
enum Membership {
    Leads(Group),
    Follows(u32),
}

/// Subjects that are linked by the bytes which they share.
#[derive(Clone, Default)]
struct Group {
    subjects: List<Term>,
    size: usize,
}

/// A set with more intervals than this is too costly to copy at each branch.
const MOST_INTERVALS: usize = 256;
/// How many subterms a quick estimate of bounds may visit. It also limits the recursion.
pub(crate) const BOUNDS_FUEL: u32 = 48;

impl PathCondition {
    /// A path without constraints, which has the given model.
    pub fn following(model: Model) -> Self {
        Self { model, constraints: List::default(), facts: Map::default(), bytes: Map::default() }
    }

    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Adds a constraint that the model satisfies.
    pub fn assume(&mut self, condition: Term) {
        debug_assert!(self.model.holds(&condition), "the path's model must satisfy {condition:?}");
        if condition.is_constant() {
            return;
        }
        for fact in Fact::all_of(&condition) {
            self.learn(fact);
        }
        self.constraints.push(condition);
    }

    /// Adds a constraint, and moves to a model that the solver gave for it on this path.
    pub fn assume_with(&mut self, condition: Term, model: Model) {
        self.model = model;
        self.assume(condition);
    }

    /// In the order in which they were added.
    pub fn constraints(&self) -> Vec<Term> {
        let mut constraints: Vec<Term> = self.constraints.iter().cloned().collect();
        constraints.reverse();
        constraints
    }

    /// Inclusive unsigned bounds on the term's value on this path. They are cheap, and may be loose.
    pub fn range_of(&self, term: &Term) -> (u64, u64) {
        let bounds = self.bounds_of(term);
        (bounds.min, bounds.max)
    }

    /// As [`Self::range_of`], with known bits and a signed range too.
    pub fn bounds_of(&self, term: &Term) -> Bounds {
        self.estimate(term, &mut { BOUNDS_FUEL })
    }

    fn estimate(&self, term: &Term, fuel: &mut u32) -> Bounds {
        let everywhere = term.bounds();
        if term.is_constant() || term.width() > 64 {
            return everywhere;
        }
        let mut bounds = everywhere;
        if *fuel > 0 && !term.operands().is_empty() {
            *fuel -= 1;
            bounds = Bounds::of(term.node(), term.width(), |operand| self.estimate(operand, fuel));
        }
        self.values_of(term).and_then(|values| values.restrict(bounds)).unwrap_or(bounds)
    }

    /// The set that the path confines this very term to.
    #[inline]
    pub(crate) fn values_of(&self, subject: &Term) -> Option<&ValueSet> {
        self.facts.get(subject.id()).map(|fact| &fact.values)
    }

    /// Whether no fact reads a byte of this input, except perhaps one about the input itself.
    pub(crate) fn leaves_alone(&self, input: &Term) -> bool {
        let is_own = |group: &Group| group.size == 1 && group.subjects.iter().eq([input]);
        input.footprint().bytes().all(|byte| self.leader(byte).is_none_or(|(_, group)| is_own(group)))
    }

    /// The facts that share input with any of the terms, directly or through each other. Newer ones tend to
    /// come first.
    pub(crate) fn related_facts<'a>(
        &self,
        terms: impl Iterator<Item = &'a Term>,
    ) -> impl Iterator<Item = &Fact> {
        let mut groups: SmallVec<[(u32, &Group); 16]> =
            terms.flat_map(Term::input_bytes).filter_map(|byte| self.leader(byte)).collect();
        groups.sort_unstable_by_key(|&(leader, _)| leader);
        groups.dedup_by_key(|&mut (leader, _)| leader);
        let subjects = groups.into_iter().flat_map(|(_, group)| group.subjects.iter());
        subjects.filter_map(|subject| self.facts.get(subject.id()))
    }

    fn learn(&mut self, mut fact: Fact) {
        match self.values_of(&fact.subject) {
            None => self.link(&fact.subject),
            Some(known) if known.intervals().len() > MOST_INTERVALS => {
                return self.learn(Fact::opaque(&fact.to_condition()));
            }
            Some(known) => {
                fact.values = fact.values.intersection(known);
                if fact.values == *known {
                    return;
                }
            }
        }
        self.facts.insert(fact.subject.id(), fact);
    }

    /// Adds a new subject, and merges the groups of its bytes into the largest.
    fn link(&mut self, subject: &Term) {
        let bytes = subject.input_bytes();
        let mut leaders: SmallVec<[u32; 16]> =
            bytes.iter().map(|&byte| self.leader(byte).map_or(byte, |(leader, _)| leader)).collect();
        leaders.sort_unstable();
        leaders.dedup();
        let group_of = |leader: u32| self.leader(leader).map(|(_, group)| group);
        let largest =
            leaders.iter().copied().max_by_key(|&leader| group_of(leader).map_or(0, |group| group.size));
        let Some(largest) = largest else { return };
        let mut merged = group_of(largest).cloned().unwrap_or_default();
        leaders.retain(|leader| *leader != largest);
        let absorbed =
            leaders.iter().filter_map(|&leader| group_of(leader)).flat_map(|group| group.subjects.iter());
        for member in absorbed.chain([subject]) {
            merged.subjects.push(member.clone());
            merged.size += 1;
        }
        self.bytes.insert(largest, Membership::Leads(merged));
        for leader in leaders {
            self.bytes.insert(leader, Membership::Follows(largest));
        }
    }

    fn leader(&self, mut byte: u32) -> Option<(u32, &Group)> {
        loop {
            match self.bytes.get(byte)? {
                Membership::Leads(group) => return Some((byte, group)),
                Membership::Follows(next) => byte = *next,
            }
        }
    }
}

impl std::fmt::Debug for PathCondition {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{:?} with {:?}", self.constraints(), self.model)
    }
}
