//! The receiver takes it for granted that the sender was quicker.

use std::sync::mpsc;
use std::thread;

fn main() {
    let (sender, receiver) = mpsc::channel();
    let worker = thread::spawn(move || sender.send(7).unwrap());
    #[cfg(fixed)]
    let received = receiver.recv().unwrap();
    #[cfg(not(fixed))]
    let received: i32 = receiver.try_recv().unwrap(); // BUG: panic
    worker.join().unwrap();
    println!("{received}");
}
