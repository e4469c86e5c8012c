//! What happens when a call fails.

use crate::base::Culprit;

pub enum Errhandler {
    Fatal,
    Abort,
    Return,
    User(Box<dyn Fn(Culprit, i32)>),
}
