//! Collective operations, each an `async fn` over a [`Team`].

mod team;

pub use team::Team;
