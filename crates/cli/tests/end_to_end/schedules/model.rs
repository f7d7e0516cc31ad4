//! Visits every state of a program that has no data race. It shares nothing with the engine.

use std::collections::HashSet;

use super::Findings;
use super::program::{Instruction, Program};

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct World {
    threads: Vec<Thread>,
    atomics: [u64; 2],
    cells: [u64; 2],
    is_locked: [bool; 2],
    tokens: u64,
    input: u64,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Thread {
    next: usize,
    own: u64,
    wait: Wait,
    /// Whether the wait at which it stands has ended without a signal.
    has_woken_early: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
enum Wait {
    #[default]
    None,
    Asleep,
    Woken,
}

pub fn findings(program: &Program) -> Findings {
    let threads = vec![Thread::default(); program.threads.len()];
    let mut waiting: Vec<_> = (0..2)
        .map(|input| World { threads: threads.clone(), tokens: 1, input, ..World::default() })
        .collect();
    let (mut seen, mut findings) = (HashSet::new(), Findings::default());
    while let Some(world) = waiting.pop() {
        if !seen.insert(world.clone()) {
            continue;
        }
        let (mut has_ended, mut is_stuck) = (true, true);
        for (number, (thread, code)) in world.threads.iter().zip(&program.threads).enumerate() {
            let Some(&instruction) = code.get(thread.next) else { continue };
            let after = world.after(number, code);
            let is_check = matches!(instruction, Instruction::AssertNot(_) | Instruction::AssumeNot(_));
            if after.is_empty() && matches!(instruction, Instruction::AssertNot(_)) {
                findings.bugs.insert(("assertion".into(), program.line_of(number, thread.next)));
            }
            (has_ended, is_stuck) =
                (false, is_stuck && !is_check && (after.is_empty() || thread.wait == Wait::Asleep));
            waiting.extend(after);
        }
        if has_ended {
            let shared = [world.atomics[0], world.cells[0], world.atomics[1], world.cells[1]];
            let hash = world
                .threads
                .iter()
                .map(|thread| thread.own)
                .chain(shared)
                .fold(0, |hash, part| hash * 61 + part);
            findings.outcomes.insert((hash * 2 + world.input) % 1_000_000_007);
        } else if is_stuck {
            findings.bugs.insert(("deadlock".into(), 0));
        }
    }
    findings
}

impl World {
    fn after(&self, number: usize, code: &[Instruction]) -> Vec<Self> {
        use Instruction::*;
        let (mut world, before) = (self.clone(), &self.threads[number]);
        let mut skipped = self.clone();
        skipped.threads[number].next +=
            1 + code[before.next..].iter().take_while(|&&other| other != Close).count();
        let thread = &mut world.threads[number];
        let mut see = |value: u64| thread.own = before.own * 3 + value;
        let bump = |cell: &mut u64| std::mem::replace(cell, *cell + 1);
        let mut others = Vec::new();
        match code[before.next] {
            Load(at) => see(self.atomics[at]),
            LoadByInput => see(self.atomics[self.input as usize]),
            Store(at, value) => world.atomics[at] = value,
            Add(at) => see(bump(&mut world.atomics[at])),
            Exchange(at, old) if self.atomics[at] == old => {
                see(1);
                world.atomics[at] = 2;
            }
            Exchange(..) => see(0),
            SpinWhileZero(at) if self.atomics[at] == 0 => return others,
            Lock(at) if self.is_locked[at] => return others,
            SkipUnlessLocked(at) if self.is_locked[at] => return vec![skipped],
            Lock(at) | SkipUnlessLocked(at) => world.is_locked[at] = true,
            Unlock(at) => world.is_locked[at] = false,
            SkipUnlessOdd if before.own % 2 == 0 => return vec![skipped],
            SkipUnlessInput(value) if self.input != value => return vec![skipped],
            SkipUnlessOwnInput => others.push(skipped),
            Close => thread.own += 1,
            Bump(at) => see(bump(&mut world.cells[at])),
            BumpByInput => unreachable!("it races"),
            Post => world.tokens += 1,
            Take if self.tokens == 0 => return others,
            Take => world.tokens -= 1,
            WaitWhileZero(loops) => match before.wait {
                Wait::None if self.cells[0] != 0 => thread.has_woken_early = false,
                Wait::None => {
                    (thread.wait, world.is_locked[0]) = (Wait::Asleep, false);
                    return vec![world];
                }
                Wait::Asleep if before.has_woken_early => return others,
                Wait::Asleep => {
                    (thread.wait, thread.has_woken_early) = (Wait::Woken, true);
                    return vec![world];
                }
                Wait::Woken if self.is_locked[0] => return others,
                Wait::Woken => {
                    (thread.wait, world.is_locked[0]) = (Wait::None, true);
                    thread.has_woken_early &= loops;
                    thread.next += usize::from(!loops);
                    return vec![world];
                }
            },
            Signal | Broadcast => {
                thread.next += 1;
                let asleep: Vec<_> = (0..self.threads.len())
                    .filter(|&other| self.threads[other].wait == Wait::Asleep)
                    .collect();
                let wake = |group: &[usize]| {
                    let mut world = world.clone();
                    group.iter().for_each(|&other| world.threads[other].wait = Wait::Woken);
                    world
                };
                let wakes_one = code[before.next] == Signal && !asleep.is_empty();
                return if wakes_one { asleep.chunks(1).map(wake).collect() } else { vec![wake(&asleep)] };
            }
            AssertNot(value) | AssumeNot(value) if before.own == value => return others,
            SpinWhileZero(_) | SkipUnlessOdd | SkipUnlessInput(_) | AssertNot(_) | AssumeNot(_) => {}
        }
        world.threads[number].next += 1;
        others.push(world);
        others
    }
}
