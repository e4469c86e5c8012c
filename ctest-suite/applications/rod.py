"""Solves -u'' = 2 with PETSc. Second differences are exact for the solution, which is a parabola."""

from petsc4py import PETSc

POINTS = 200
matrix = PETSc.Mat().createAIJ(POINTS, nnz=(3, 2))
rows = range(*matrix.getOwnershipRange())
for row in rows:
    for column in range(max(row - 1, 0), min(row + 2, POINTS)):
        matrix[row, column] = 2 if column == row else -1
matrix.assemble()

solution, load = matrix.createVecs()
load.set(2)
solver = PETSc.KSP().create()
solver.setOperators(matrix)
solver.setType("cg")
solver.setTolerances(rtol=1e-13)
solver.solve(load, solution)

solution.array[:] -= [(row + 1) * (POINTS - row) for row in rows]
PETSc.Sys.Print("ranks", PETSc.COMM_WORLD.size)
PETSc.Sys.Print("error", solution.norm())
