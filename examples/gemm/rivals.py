"""PyTorch and Triton in the same rounds as the C++ steps."""

import functools

import torch
import triton
import triton.language as tl
from torch import Tensor

import ladder

problem = ladder.join("gemm", program="build/gemm")


def flops(m: int, n: int, k: int) -> int:
    return 2 * m * n * k


def in_torch(a: Tensor, b: Tensor, c: Tensor) -> None:
    # Or it may keep partial sums in bfloat16.
    torch.backends.cuda.matmul.allow_bf16_reduced_precision_reduction = False
    torch.matmul(a, b, out=c)


@triton.jit
def multiply(a, b, c, m, n, k, TILE_M: tl.constexpr, TILE_N: tl.constexpr, DEPTH: tl.constexpr):
    # Eight rows of tiles go together, so that they find their columns of B in L2.
    tile_row, tile_column = tl.swizzle2d(
        tl.program_id(1), tl.program_id(0), tl.num_programs(1), tl.num_programs(0), 8
    )
    rows = (tile_row * TILE_M + tl.arange(0, TILE_M))[:, None]
    columns = (tile_column * TILE_N + tl.arange(0, TILE_N))[None, :]
    sums = tl.zeros((TILE_M, TILE_N), tl.float32)
    for first in range(0, k, DEPTH):
        inner = first + tl.arange(0, DEPTH)
        left = tl.load(a + rows * k + inner[None, :], (rows < m) & (inner[None, :] < k), other=0)
        right = tl.load(
            b + inner[:, None] * n + columns, (inner[:, None] < k) & (columns < n), other=0
        )
        sums = tl.dot(left, right, sums, input_precision="ieee")
    tl.store(c + rows * n + columns, sums, (rows < m) & (columns < n))


def in_triton(a: Tensor, b: Tensor, c: Tensor, m: int, n: int, k: int, **knobs: int) -> None:
    grid = triton.cdiv(n, knobs["TILE_N"]), triton.cdiv(m, knobs["TILE_M"])
    multiply[grid](a, b, c, m, n, k, **knobs)


for dtype, unit, columns, depths in (
    ("float32", "fp32", [128, 64, 256], [16, 32]),
    ("bfloat16", "tensor_bf16", [256, 64, 128], [64, 32]),
):
    rival = functools.partial(
        problem.variant, "torch", kind="peer", types=[dtype], flops={unit: flops}
    )
    rival(name="torch", change="torch.matmul")(in_torch)
    tiles = {"TILE_M": [128, 64], "TILE_N": columns, "DEPTH": depths}
    knobs = {**tiles, "num_warps": [8, 4], "num_stages": [3, 4]}
    rival(name="triton", change="a program for each tile", knobs=knobs)(in_triton)

if __name__ == "__main__":
    ladder.main(problem)
