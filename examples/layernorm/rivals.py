"""PyTorch and Triton in the same rounds as the C++ steps."""

import triton
import triton.language as tl
from torch import Tensor
from torch.nn.functional import layer_norm

import ladder

problem = ladder.join("layernorm", program="build/layernorm")
EPSILON = 1e-5


@problem.variant("torch", name="torch", change="layer_norm", kind="peer")
def in_torch(x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    return layer_norm(x, weight.shape, weight, bias, EPSILON)


@triton.jit
def normalise(x, weight, bias, y, width, epsilon, BLOCK: tl.constexpr):
    columns = tl.arange(0, BLOCK)
    inside = columns < width
    row = tl.program_id(0).to(tl.int64) * width + columns
    values = tl.load(x + row, inside, other=0).to(tl.float32)
    centred = tl.where(inside, values - tl.sum(values) / width, 0)
    scaled = centred / tl.sqrt(tl.sum(centred * centred) / width + epsilon)
    tl.store(
        y + row,
        scaled * tl.load(weight + columns, inside) + tl.load(bias + columns, inside),
        inside,
    )


@problem.variant(
    "torch",
    name="triton",
    change="a program for each row",
    kind="peer",
    knobs={"num_warps": [8, 1, 2, 4, 16, 32]},
)
def in_triton(
    x: Tensor, weight: Tensor, bias: Tensor, y: Tensor, rows: int, width: int, num_warps: int
) -> None:
    block = triton.next_power_of_2(width)
    normalise[(rows,)](x, weight, bias, y, width, EPSILON, block, num_warps=num_warps)


if __name__ == "__main__":
    ladder.main(problem)
