//! crossbeam's bounded queue, while two threads push and one of them pops: no value is lost, and none is doubled.

use std::thread;

use crossbeam_queue::ArrayQueue;
use everypath_sdk::{any, harness};

#[harness]
fn pushes_and_pops() {
    let queue = ArrayQueue::new(if any() { 1 } else { 2 });
    let (first, second): (u8, u8) = (any(), any());
    let push = |value: u8| if queue.push(value).is_ok() { u32::from(value) } else { 0 };
    let pop = || queue.pop().map_or(0, u32::from);
    let (pushed, popped) = thread::scope(|scope| {
        let other = scope.spawn(|| push(first));
        let (pushed, popped) = (push(second), pop());
        (pushed + other.join().unwrap(), popped)
    });
    assert_eq!(pushed, popped + pop() + pop());
}
