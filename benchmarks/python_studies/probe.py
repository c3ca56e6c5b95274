"""Python variants of calibration.cu's problem, which do next to nothing."""

import triton
import triton.language as tl
from torch import Tensor

import ladder

problem = ladder.join("probe", program="build/ladder_calibration")


@triton.jit
def do_nothing():
    pass


@triton.jit
def pick(x, middle, n):
    tl.store(middle, tl.load(x + n // 2))


@problem.variant("torch", kind="demonstration")
def python_empty() -> None:
    do_nothing[(1,)]()


@problem.variant("torch")
def python_triton(x: Tensor, middle: Tensor, n: int) -> None:
    pick[(1,)](x, middle, n)


def in_torch(x: Tensor, n: int) -> Tensor:
    return x[n // 2] * 1


problem.variant("torch", name="python_torch")(in_torch)
problem.variant("torch", name="python_graph", graph=True)(in_torch)

if __name__ == "__main__":
    ladder.main(problem)
