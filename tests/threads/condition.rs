//! A waiter that has woken does not look again whether its value has come.

use std::sync::{Arc, Condvar, Mutex};
use std::thread;

fn main() {
    let shared = Arc::new((Mutex::new(None), Condvar::new()));
    let given = Arc::clone(&shared);
    let worker = thread::spawn(move || {
        *given.0.lock().unwrap() = Some(7);
        given.1.notify_one();
    });
    let mut value = shared.0.lock().unwrap();
    while value.is_none() {
        value = shared.1.wait(value).unwrap();
        if cfg!(not(fixed)) {
            break;
        }
    }
    println!("{}", value.unwrap()); // BUG: panic
    drop(value);
    worker.join().unwrap();
}
