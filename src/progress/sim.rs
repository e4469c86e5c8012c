//! Real engines on a simulated network or one host, in one thread, for tests with more ranks than there are cores.

use std::rc::Rc;

use super::Engine;
use crate::base::{Peer, RefCell, Settings, Status};
use crate::sys;
use crate::transport::Transport;
use crate::transport::shm::Shm;
use crate::transport::sim::{Conditions, Network, Port};

pub struct Cluster {
    pub engines: Vec<Rc<Engine>>,
    pub network: Rc<RefCell<Network>>,
}

impl Cluster {
    pub fn new(size: usize, conditions: Conditions, settings: &Settings, is_oversubscribed: bool) -> Self {
        let network = Rc::new(RefCell::new(Network::new(size, conditions)));
        let port = |rank| Transport::new(None, Some(Box::new(Port(network.clone(), Peer(rank)))));
        let engines = (0..size as u32).map(|rank| connect(port(rank), settings, is_oversubscribed)).collect();
        Self { engines, network }
    }

    /// The ranks have real shared memory, and leave the network unused.
    pub fn on_one_host(size: usize, settings: &Settings) -> Self {
        let (file, peers) = (sys::local::shared_memory().unwrap(), Vec::from_iter((0..size as u32).map(Peer)));
        let join = |&me| Shm::new(file.try_clone().unwrap(), peers.clone(), me, false, settings).unwrap();
        let engines = peers.iter().map(|me| connect(Transport::new(Some(join(me)), None), settings, false)).collect();
        Self { engines, network: Rc::new(RefCell::new(Network::new(size, Conditions::steady()))) }
    }

    /// Runs a program on every rank until nothing more can happen. A rank that is dead or stuck has no result.
    pub fn run<T: 'static, F: Future<Output = T> + 'static>(&self, program: impl Fn(usize) -> F) -> Vec<Option<T>> {
        let results = Rc::new(RefCell::new(self.engines.iter().map(|_| None).collect::<Vec<_>>()));
        for (rank, engine) in self.living() {
            let (future, results) = (program(rank), results.clone());
            engine.detach(engine.spawn(async move {
                let result = future.await;
                results.borrow_mut()[rank] = Some(result);
                Ok(Status::EMPTY)
            }));
        }
        while self.tick() {}
        results.borrow_mut().iter_mut().map(Option::take).collect()
    }

    /// Lets every rank do what it can in the next tick, and says whether more may happen after it.
    pub fn tick(&self) -> bool {
        self.network.borrow_mut().now += 1;
        let mut worked = false;
        for (_, engine) in self.living() {
            while engine.progress() {
                worked = true;
            }
        }
        worked || !self.network.borrow().is_quiet()
    }

    fn living(&self) -> impl Iterator<Item = (usize, &Rc<Engine>)> {
        self.engines.iter().enumerate().filter(|&(rank, _)| !self.network.borrow().is_dead(Peer(rank as u32)))
    }
}

fn connect(transport: Transport, settings: &Settings, is_oversubscribed: bool) -> Rc<Engine> {
    let engine = Engine::new(settings.clone());
    engine.lock.acquire();
    engine.connect(transport, is_oversubscribed);
    Rc::new(engine)
}
