//! Harnesses for methods of Java.

mod bridge;
mod trial;

pub use bridge::{Bridge, Purpose};
use everypath_jvm::{Receiver, Signature};
pub use trial::{Trial, call_in};

use crate::Error;

fn uncallable(method: &Signature, problem: impl Into<String>) -> Error {
    Error::Uncallable { function: method.heading(), problem: problem.into() }
}

fn check_receiver(method: &Signature, may_construct: bool) -> Result<(), Error> {
    match method.receiver {
        Receiver::None => Ok(()),
        Receiver::Constructible if may_construct => Ok(()),
        Receiver::Constructible => Err(uncallable(method, "is not static")),
        Receiver::Other => {
            Err(uncallable(method, "is not static, and its class has no constructor without parameters"))
        }
    }
}
