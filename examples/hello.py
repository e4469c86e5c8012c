"""Every rank gives its number, and rank 0 prints the sum."""

from mpi4py import MPI

world = MPI.COMM_WORLD
total = world.reduce(world.rank)
if world.rank == 0:
    print(f"Hello from {world.size} ranks, whose numbers add up to {total}")
    print(MPI.Get_library_version())
