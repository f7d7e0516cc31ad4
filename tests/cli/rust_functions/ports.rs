#[no_mangle]
extern "C" fn max(a: i32, b: i32) -> i32 {
    a.max(b)
}

fn wrong_max(a: i32, b: i32) -> i32 {
    if a.wrapping_sub(b) > 0 { a } else { b }
}

fn sum(start: u32, data: &[u8]) -> u32 {
    data.iter().fold(start, |sum, &byte| sum.wrapping_add(byte.into()))
}

fn checked_sum(start: u32, data: &[u8]) -> u32 {
    data.iter().fold(start, |sum, &byte| sum + u32::from(byte))
}

struct Point {
    x: i16,
    y: i16,
}

fn negate(values: &mut [i32], last: &mut Point, is_wanted: bool) {
    values.iter_mut().filter(|_| is_wanted).for_each(|value| *value = value.wrapping_neg());
    last.y = last.x;
}

fn spaces(text: &str) -> usize {
    text.chars().filter(|&letter| letter == ' ').count()
}

fn wide_spaces(text: &str) -> u64 {
    spaces(text) as u64 + (u64::from(text.len() == 2) << 32)
}

fn first_zero(data: &[u8]) -> Option<usize> {
    data.iter().position(|&byte| byte == 0)
}

mod shapes {
    enum Step {
        Stay,
        Move { by: u8 },
    }

    struct Walker(usize);

    impl Walker {
        fn look(&self, step: Step, cells: &[u8]) -> u8 {
            match step {
                Step::Stay => 0,
                Step::Move { by } => cells[self.0 % 2 + usize::from(by)],
            }
        }
    }
}

fn largest<T: Ord>(a: T, b: T) -> T {
    a.max(b)
}

fn apply(action: fn(u8) -> u8) -> u8 {
    action(1)
}
