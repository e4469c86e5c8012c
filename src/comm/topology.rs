//! Virtual topologies. Ranks are never reordered, so a topology of `n` nodes is the first `n` ranks.

use crate::base::{Result, mpi};
use crate::{ensure, error};

pub enum Topology {
    Cartesian(Cartesian),
    Graph(Graph),
    Distributed(Distributed),
}

/// Whom a neighbourhood collective receives from and sends to, in the order of its blocks. A rank may appear twice.
#[derive(Clone, Debug, PartialEq)]
pub struct Neighbors {
    pub sources: Vec<i32>,
    pub destinations: Vec<i32>,
    /// Both lists then hold the lower and the upper neighbour in each dimension, or `PROC_NULL` past an edge.
    pub cartesian: bool,
}

impl Topology {
    pub fn neighbors(&self, rank: i32) -> Neighbors {
        let both = |ranks: Vec<_>, cartesian| Neighbors { sources: ranks.clone(), destinations: ranks, cartesian };
        match self {
            Self::Cartesian(grid) => {
                let steps = (0..grid.dims.len()).flat_map(|dimension| [(dimension, -1), (dimension, 1)]);
                both(steps.map(|(dimension, step)| grid.shift(rank, dimension, step)).collect(), true)
            }
            Self::Graph(graph) => both(graph.neighbors(rank).into(), false),
            Self::Distributed(Distributed { sources, destinations, .. }) => {
                let ranks = |edges: &[Edge]| edges.iter().map(|edge| edge.rank).collect();
                Neighbors { sources: ranks(sources), destinations: ranks(destinations), cartesian: false }
            }
        }
    }
}

/// A grid in row-major order.
pub struct Cartesian {
    pub dims: Vec<i32>,
    pub periods: Vec<bool>,
}

impl Cartesian {
    /// A grid that fits in `ranks`.
    pub fn new(dims: &[i32], periods: &[bool], ranks: usize) -> Result<Self> {
        for (index, &size) in dims.iter().enumerate() {
            ensure!(size > 0, ERR_DIMS, "dims[{index}] is {size}, but must be at least 1");
        }
        let nodes = dims.iter().fold(1, |nodes: usize, &size| nodes.saturating_mul(size as usize));
        ensure!(nodes <= ranks, ERR_ARG, "dims is {dims:?}, which needs more than the communicator's {ranks} ranks");
        Ok(Self { dims: dims.into(), periods: periods.into() })
    }

    pub fn nodes(&self) -> usize {
        self.dims.iter().product::<i32>() as usize
    }

    pub fn coords(&self, rank: i32) -> Vec<i32> {
        (0..self.dims.len()).map(|dimension| rank / self.stride(dimension) % self.dims[dimension]).collect()
    }

    pub fn rank(&self, coords: &[i32]) -> Result<i32> {
        coords.iter().enumerate().try_fold(0, |rank, (dimension, &coord)| {
            let size = self.dims[dimension];
            let outside = || {
                error!(
                    ERR_ARG,
                    "coords[{dimension}] is {coord}, but that dimension has size {size} and is not periodic"
                )
            };
            Ok(rank * size + self.wrap(dimension, coord.into()).ok_or_else(outside)?)
        })
    }

    /// The rank so many steps along a dimension, or `PROC_NULL`.
    pub fn shift(&self, rank: i32, dimension: usize, steps: i64) -> i32 {
        let stride = self.stride(dimension);
        let from = rank / stride % self.dims[dimension];
        self.wrap(dimension, i64::from(from) + steps).map_or(mpi::PROC_NULL, |to| rank + (to - from) * stride)
    }

    /// The grid of the dimensions that remain, and the ranks here of the one that holds `rank`.
    pub fn sub(&self, rank: i32, remains: &[bool]) -> (Self, Vec<i32>) {
        let (mut grid, mut ranks) = (Self { dims: Vec::new(), periods: Vec::new() }, vec![rank]);
        for (dimension, own) in self.coords(rank).into_iter().enumerate().filter(|&(dimension, _)| remains[dimension]) {
            let (size, stride) = (self.dims[dimension], self.stride(dimension));
            grid.dims.push(size);
            grid.periods.push(self.periods[dimension]);
            ranks = ranks.iter().flat_map(|rank| (0..size).map(move |coord| rank + (coord - own) * stride)).collect();
        }
        (grid, ranks)
    }

    fn stride(&self, dimension: usize) -> i32 {
        self.dims[dimension + 1..].iter().product()
    }

    fn wrap(&self, dimension: usize, coord: i64) -> Option<i32> {
        let wrapped = coord.rem_euclid(self.dims[dimension].into());
        (self.periods[dimension] || wrapped == coord).then_some(wrapped as i32)
    }
}

/// A graph that every member knows whole.
pub struct Graph {
    /// Where each node's neighbours end in `edges`.
    pub index: Vec<i32>,
    pub edges: Vec<i32>,
}

impl Graph {
    /// A graph that fits in `ranks`. `read_edges` is told how many there are.
    pub fn new(index: &[i32], read_edges: impl FnOnce(usize) -> Result<Vec<i32>>, ranks: usize) -> Result<Self> {
        let nodes = index.len();
        ensure!(nodes <= ranks, ERR_ARG, "nnodes is {nodes}, but the communicator has only {ranks} ranks");
        let mut end = 0;
        for (node, &next) in index.iter().enumerate() {
            ensure!(next >= end, ERR_ARG, "index[{node}] is {next}, but must be at least {end}");
            end = next;
        }
        let edges = read_edges(end as usize)?;
        check_ranks("edges", &edges, nodes)?;
        Ok(Self { index: index.into(), edges })
    }

    pub fn neighbors(&self, node: i32) -> &[i32] {
        let start = if node == 0 { 0 } else { self.index[node as usize - 1] };
        &self.edges[start as usize..self.index[node as usize] as usize]
    }
}

/// Our own edges of a graph that no member knows whole.
pub struct Distributed {
    pub sources: Vec<Edge>,
    pub destinations: Vec<Edge>,
    pub weighted: bool,
}

#[derive(Clone, Copy)]
pub struct Edge {
    /// At the other end.
    pub rank: i32,
    pub weight: i32,
}

/// Checks that the elements of the argument `name` are among so many nodes.
pub fn check_ranks(name: &str, ranks: &[i32], nodes: usize) -> Result {
    for (index, &rank) in ranks.iter().enumerate() {
        let valid = (0..nodes as i32).contains(&rank);
        ensure!(valid, ERR_RANK, "{name}[{index}] is {rank}, but must be at least 0 and below {nodes}");
    }
    Ok(())
}
