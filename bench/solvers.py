"""Times a PETSc CG solve of Poisson's equation, and a ping-pong of Python objects between pairs of ranks."""

from mpi4py import MPI
from petsc4py import PETSc

SIDE, ROUND_TRIPS = 200, 20_000
world = MPI.COMM_WORLD


def report(name: str, began: float) -> None:
    seconds = world.allreduce(MPI.Wtime() - began, MPI.MAX)
    if world.rank == 0:
        print(name, seconds, flush=True)


matrix = PETSc.Mat().createAIJ(SIDE * SIDE, nnz=(5, 2))
for row in range(*matrix.getOwnershipRange()):
    beside = [row - 1] * (row % SIDE > 0) + [row + 1] * (row % SIDE < SIDE - 1)
    for column in [row, row - SIDE, row + SIDE, *beside]:
        if 0 <= column < SIDE * SIDE:
            matrix[row, column] = 4 if column == row else -1
matrix.assemble()
solution, load = matrix.createVecs()
load.set(1)
solver = PETSc.KSP().create()
solver.setOperators(matrix)
solver.setType("cg")
solver.getPC().setType("jacobi")
solver.setTolerances(rtol=1e-12)
world.Barrier()
start = MPI.Wtime()
solver.solve(load, solution)
report("PETSc_CG", start)

other, message = world.rank ^ 1, {"step": 7, "energy": [1.5, 2.5]}
start = MPI.Wtime()
for _ in range(ROUND_TRIPS * (other < world.size)):
    if world.rank < other:
        world.send(message, other)
    message = world.recv(source=other)
    if world.rank > other:
        world.send(message, other)
report("mpi4py_ping-pong", start)
