//! Lets temporaries share slots, since a frame is cloned at each fork.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use everypath_ir::{Body, Slot};

/// The code must be in reverse postorder, with each temporary written before it is read on every path.
/// The slots below `reserved` keep their numbers.
pub fn pack(body: &mut Body, reserved: u32) {
    let mut new_number: Vec<u32> = (0..body.slots).collect();
    let mut count = reserved;
    let mut taken: BinaryHeap<Reverse<(usize, u32)>> = BinaryHeap::new();
    let mut previous_start = None;
    for Lifetime { slot, start, end } in lifetimes(body, reserved) {
        // An op reads before it writes, so its result may take the slot of an operand. A call's second result
        // must not take that of its first, though, however unused the first is.
        let is_second = previous_start.replace(start) == Some(start);
        let free = taken.peek().filter(|Reverse((until, _))| *until < start || *until == start && !is_second);
        let number = match free {
            Some(&Reverse((_, number))) => {
                taken.pop();
                number
            }
            None => {
                count += 1;
                count - 1
            }
        };
        taken.push(Reverse((end, number)));
        new_number[slot] = number;
    }
    for index in 0..body.code.len() {
        body.visit_results(index, |slot| *slot = Slot(new_number[slot.0 as usize]));
        body.visit_operands(index, |operand| {
            if !operand.is_constant() {
                *operand = Slot(new_number[operand.index()]).into();
            }
        });
    }
    body.slots = count;
}

/// The stretch of code outside which a slot's value is not needed.
struct Lifetime {
    slot: usize,
    start: usize,
    end: usize,
}

/// In the order of their starts.
fn lifetimes(body: &mut Body, reserved: u32) -> Vec<Lifetime> {
    let mut lifetimes: Vec<Lifetime> = Vec::new();
    let mut place: Vec<Option<usize>> = vec![None; body.slots as usize];
    let mut backward_jumps = Vec::new();
    for index in 0..body.code.len() {
        let mut touch = |slot: usize| match place[slot] {
            _ if slot < reserved as usize => {}
            Some(place) => lifetimes[place].end = index,
            None => {
                place[slot] = Some(lifetimes.len());
                lifetimes.push(Lifetime { slot, start: index, end: index });
            }
        };
        body.visit_operands(index, |operand| {
            if !operand.is_constant() {
                touch(operand.index());
            }
        });
        body.visit_results(index, |slot| touch(slot.0 as usize));
        body.visit_targets(index, |&mut target| {
            if target as usize <= index {
                backward_jumps.push((target as usize, index));
            }
        });
    }
    // A jump back into a lifetime needs the value to last until that jump. One to before its start does not,
    // since the value is then written again before it is read.
    backward_jumps.sort_unstable();
    for lifetime in &mut lifetimes {
        let first = backward_jumps.partition_point(|&(target, _)| target <= lifetime.start);
        for &(target, source) in &backward_jumps[first..] {
            if target > lifetime.end {
                break;
            }
            lifetime.end = lifetime.end.max(source + 1);
        }
    }
    lifetimes
}
