//! Answers that the path's facts give at once, without a look at the rest of the path.

use crate::fact::Fact;
use crate::problem::{Changes, write_input};
use crate::{Answer, PathCondition};

pub(crate) fn answer(path: &PathCondition, goals: &[Fact]) -> Option<Answer> {
    let mut changes = Changes::new();
    let mut are_free_inputs = true;
    for goal in goals {
        let narrowed = path.values_of(&goal.subject).map(|known| known.intersection(&goal.values));
        let allowed = narrowed.as_ref().unwrap_or(&goal.values);
        match goal.input() {
            _ if allowed.is_empty() => return Some(Answer::Impossible),
            None if allowed.restrict(path.bounds_of(&goal.subject)).is_none() => {
                return Some(Answer::Impossible);
            }
            _ if !are_free_inputs || goals.len() > 1 && goal.holds_in(path.model()) => {}
            Some(range) if path.leaves_alone(&goal.subject) => {
                write_input(&mut changes, range, allowed.most_readable()?)
            }
            _ => are_free_inputs = false,
        }
    }
    let model = are_free_inputs.then(|| path.model().with_bytes(&changes))?;
    // Several goals may read the same byte, and then one choice can spoil another.
    (goals.len() == 1 || goals.iter().all(|goal| goal.holds_in(&model))).then_some(Answer::Possible(model))
}
