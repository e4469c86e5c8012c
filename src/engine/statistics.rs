//! What tools may read of an engine and change in it. Nothing is counted on the path of a short, expected message.

use super::{Engine, wait};

#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub rendezvous_sends: u64,
    pub unexpected_messages: u64,
    pub throttles: u64,
}

pub struct Statistics {
    pub counts: Counts,
    pub completions: u64,
    pub posted: usize,
    pub unexpected: usize,
    pub unexpected_bytes: usize,
}

impl Engine {
    pub fn statistics(&self) -> Statistics {
        let state = self.state();
        Statistics {
            counts: state.counts,
            completions: state.completions,
            posted: state.posted.count(),
            unexpected: state.unexpected.queue.count(),
            unexpected_bytes: state.unexpected.bytes,
        }
    }

    /// Takes up the limits and the patience that the settings now give.
    pub fn apply_settings(&self) {
        let (state, settings) = (&mut *self.state(), self.settings.borrow());
        self.pace.set(wait::Pace::new(&settings, state.crowded, state.transport.link.is_some()));
        state.eager_limit = settings.eager_limit.0;
        state.unexpected.limit = settings.unexpected_limit.0;
        for endpoint in state.endpoints.values_mut() {
            endpoint.eager_limit = state.eager_limit.min(state.transport.max_payload(&endpoint.route));
        }
    }
}
