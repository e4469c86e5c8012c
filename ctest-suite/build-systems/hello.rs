use mpi::collective::SystemOperation;
use mpi::traits::*;

fn main() {
    let universe = mpi::initialize().expect("MPI starts only once");
    let (world, mut sum) = (universe.world(), 0);
    world.all_reduce_into(&world.rank(), &mut sum, SystemOperation::sum());
    if world.rank() == 0 {
        println!("Hello from {} ranks, whose numbers add up to {sum}", world.size());
    }
}
