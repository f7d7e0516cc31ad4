//! A random program with threads, as instructions and as C.
//!
//! Each thread folds what it reads into a number of its own. The outcome is a hash of those and of the shared state.

use fastrand::Rng;

const PRELUDE: &str = "#include <everypath.h>\n#include <pthread.h>\n#include <semaphore.h>\n#include <stdatomic.h>\n\
    static atomic_uint atomics[2]; static unsigned cells[2], input; static sem_t tokens;\n\
    static pthread_mutex_t locks[2]; static pthread_cond_t changed;\n";

pub struct Size {
    /// With `main`.
    pub threads: usize,
    pub statements: usize,
    pub has_races: bool,
}

pub struct Program {
    /// The first is `main`, which creates the others, runs its own, and joins them.
    pub threads: Vec<Vec<Instruction>>,
}

/// Each is one line of C. Those that skip go to the next `Close`, which do not nest.
#[derive(Clone, Copy, PartialEq)]
pub enum Instruction {
    Load(usize),
    LoadByInput,
    Store(usize, u64),
    Add(usize),
    Exchange(usize, u64),
    SpinWhileZero(usize),
    Lock(usize),
    Unlock(usize),
    SkipUnlessLocked(usize),
    SkipUnlessOdd,
    SkipUnlessInput(u64),
    SkipUnlessOwnInput,
    Close,
    Bump(usize),
    BumpByInput,
    Post,
    Take,
    /// On the first cell and lock. With `true`, in a loop.
    WaitWhileZero(bool),
    Signal,
    Broadcast,
    AssertNot(u64),
    AssumeNot(u64),
}

impl Program {
    pub fn new(seed: u64, size: Size) -> Self {
        let (mut random, mut threads) = (Rng::with_seed(seed), vec![Vec::new(); size.threads]);
        // A few kinds of statement make denser conflicts than all kinds do.
        let kinds: Vec<_> =
            (0..random.usize(2..6)).map(|_| random.u8(..if size.has_races { 11 } else { 10 })).collect();
        for index in 0..size.statements {
            let (own, kind) = (&mut threads[(index + 1) % size.threads], kinds[random.usize(..kinds.len())]);
            let guard = match random.u8(..12) {
                0 => Some(Instruction::SkipUnlessOdd),
                1 => Some(Instruction::SkipUnlessInput(random.u64(..2))),
                2 => Some(Instruction::SkipUnlessOwnInput),
                _ => None,
            };
            let statement = statement(kind, &mut random);
            let guard = guard.filter(|_| !statement.contains(&Instruction::Close));
            own.extend(guard.into_iter().chain(statement).chain(guard.map(|_| Instruction::Close)));
            own.extend(match random.u8(..12) {
                0 | 1 => Some(Instruction::AssertNot(random.u64(1..6))),
                2 => Some(Instruction::AssumeNot(random.u64(1..4))),
                _ => None,
            });
        }
        Self { threads }
    }

    /// Roughly, since the number of orders grows so fast with it.
    pub fn steps(&self) -> usize {
        let steps = |instruction: &Instruction| {
            if matches!(instruction, Instruction::WaitWhileZero(_)) { 5 } else { 1 }
        };
        self.threads.iter().flatten().map(steps).sum()
    }

    pub fn line_of(&self, thread: usize, index: usize) -> u64 {
        let before: usize = self.threads[..thread].iter().map(|code| code.len() + 2).sum();
        (PRELUDE.lines().count() + before + index + 2) as u64
    }

    pub fn text(&self) -> String {
        let mut text = PRELUDE.to_owned();
        for (number, code) in self.threads.iter().enumerate() {
            text += &format!("static void *thread{number}(void *unused) {{ unsigned long own = 0;\n");
            code.iter().for_each(|instruction| text += &format!("  {}\n", instruction.text()));
            text += "  return (void *)own; }\n";
        }
        let others = 1..self.threads.len();
        let create: String =
            others.clone().map(|n| format!("pthread_create(&handles[{n}], 0, thread{n}, 0);\n")).collect();
        let join: String = others
            .map(|n| format!("pthread_join(handles[{n}], &own); hash = hash * 61 + (unsigned long)own;\n"))
            .collect();
        text + &format!(
            "int main(void) {{\npthread_t handles[4]; void *own; sem_init(&tokens, 0, 1); input = klee_range(0, 2, \"input\");\n\
             {create}unsigned long hash = (unsigned long)thread0(0);\n{join}\
             for (int i = 0; i < 2; i++) hash = (hash * 61 + ((unsigned *)atomics)[i]) * 61 + cells[i];\n\
             hash = (hash * 2 + input) % 1000000007;\n\
             unsigned long known = 0; for (int bit = 0; bit < 30; bit++) if (hash >> bit & 1) known |= 1 << bit;\n\
             klee_print_expr(\"outcome\", known); }}\n"
        )
    }
}

fn statement(kind: u8, random: &mut Rng) -> Vec<Instruction> {
    use Instruction::*;
    let (one, flag) = (random.usize(..3) / 2, random.bool());
    match kind {
        0 => vec![if flag { Load(one) } else { Store(one, random.u64(1..3)) }],
        1 => vec![if flag { Load(one) } else { Add(one) }],
        2 => vec![if flag { Exchange(one, random.u64(..2)) } else { LoadByInput }],
        3 => vec![if random.u8(..3) == 0 { SpinWhileZero(one) } else { Store(one, 1) }],
        4 => vec![Lock(one), Bump(one), Unlock(one)],
        5 if flag => vec![Lock(one), Lock(1 - one), Bump(0), Unlock(1 - one), Unlock(one)],
        5 => vec![Lock(one), Load(0), Unlock(one)],
        6 if flag => vec![SkipUnlessLocked(one), Bump(one), Unlock(one), Close],
        6 => vec![Lock(one), Bump(one), Unlock(one)],
        7 => [vec![Take, Add(one), Post], vec![Post], vec![Take, Load(one)]]
            .into_iter()
            .nth(random.usize(..3))
            .unwrap(),
        8 | 9 if random.u8(..5) < 2 => vec![Lock(0), WaitWhileZero(flag), Bump(0), Unlock(0)],
        8 => vec![Lock(0), Bump(0), if flag { Signal } else { Broadcast }, Unlock(0)],
        9 => vec![Lock(0), Bump(0), Unlock(0), Signal],
        _ => vec![if flag { Bump(one) } else { BumpByInput }],
    }
}

impl Instruction {
    fn text(self) -> String {
        let see = |value: String| format!("own = own * 3 + {value};");
        match self {
            Self::Load(at) => see(format!("atomics[{at}]")),
            Self::LoadByInput => see("atomics[input]".into()),
            Self::Store(at, value) => format!("atomics[{at}] = {value};"),
            Self::Add(at) => see(format!("atomics[{at}]++")),
            Self::Exchange(at, old) => {
                see(format!("__sync_bool_compare_and_swap((unsigned *)&atomics[{at}], {old}, 2)"))
            }
            Self::SpinWhileZero(at) => format!("while (!atomics[{at}]) {{}}"),
            Self::Lock(at) => format!("pthread_mutex_lock(&locks[{at}]);"),
            Self::Unlock(at) => format!("pthread_mutex_unlock(&locks[{at}]);"),
            Self::SkipUnlessLocked(at) => format!("if (pthread_mutex_trylock(&locks[{at}]) == 0) {{"),
            Self::SkipUnlessOdd => "if (own % 2) {".into(),
            Self::SkipUnlessInput(value) => format!("if (input == {value}) {{"),
            Self::SkipUnlessOwnInput => "if (klee_int(\"own\") == 7) {".into(),
            Self::Close => "own++; }".into(),
            Self::Bump(at) => see(format!("cells[{at}]++")),
            Self::BumpByInput => see("cells[input]++".into()),
            Self::Post => "sem_post(&tokens);".into(),
            Self::Take => "sem_wait(&tokens);".into(),
            Self::WaitWhileZero(loops) => format!(
                "{} (!cells[0]) pthread_cond_wait(&changed, &locks[0]);",
                if loops { "while" } else { "if" }
            ),
            Self::Signal => "pthread_cond_signal(&changed);".into(),
            Self::Broadcast => "pthread_cond_broadcast(&changed);".into(),
            Self::AssertNot(value) => format!("klee_assert(own != {value});"),
            Self::AssumeNot(value) => format!("klee_assume(own != {value});"),
        }
    }
}
