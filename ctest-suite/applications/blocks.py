"""Each rank writes a block of columns with h5py, and reads the whole table back."""

import h5py
import numpy
from mpi4py import MPI

world = MPI.COMM_WORLD
table = numpy.arange(6000.0 * world.size).reshape(100, -1)
columns = slice(60 * world.rank, 60 * (world.rank + 1))

with h5py.File("blocks.h5", "w", driver="mpio", comm=world) as file:
    dataset = file.create_dataset("table", table.shape, "f8", chunks=(25, 45))
    with dataset.collective:
        dataset[:, columns] = table[:, columns]
with h5py.File("blocks.h5", "r", driver="mpio", comm=world) as file:
    right = world.reduce(numpy.count_nonzero(file["table"][...] == table))
if world.rank == 0:
    print("right", right)
