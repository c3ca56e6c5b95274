"""`torch.max` over each plane, then the fit under `torch.compile`. A NaN would win that search."""

from collections.abc import Callable

import torch
from torch import Tensor

import ladder

problem = ladder.join("peak")


def refined(flat: Tensor, at: Tensor, height: int, width: int, gaussian: bool) -> Tensor:
    def value(offset: int) -> Tensor:
        return flat.gather(1, (at + offset).clamp(0, height * width - 1)[:, None])[:, 0]

    centre = value(0)

    def refine(position: Tensor, length: int, stride: int) -> tuple[Tensor, Tensor]:
        before, after = value(-stride), value(stride)
        left, right = before - centre, after - centre
        if gaussian:
            positive = (before > 0) & (centre > 0) & (after > 0)
            left = torch.where(positive, (before / centre).log(), left)
            right = torch.where(positive, (after / centre).log(), right)
        curvature = -(left + right)
        border = (position == 0) | (position == length - 1)
        flag = torch.where(border, 1, torch.where(curvature.isfinite() & (curvature > 0), 0, 2))
        offset = torch.where(flag == 0, (right - left) / (2 * curvature), 0)
        if gaussian:
            flag = torch.where((flag == 0) & ~positive, 16, flag)
        return position + offset, flag

    x, x_flag = refine(at % width, width, 1)
    y, y_flag = refine(at // width, height, width)
    return torch.stack([x, y, centre, (x_flag | y_flag).float()], dim=1)


@problem.variant(
    "torch",
    name="torch",
    change="torch.max, then a compiled fit",
    kind="peer",
    prepare=True,
    graph=True,
)
def prepare(planes: Tensor, index: Tensor | None, h: int, w: int, fit: str) -> Callable[[], Tensor]:
    torch.compiler.reset()  # Each shape gets code of its own.
    flat = planes.flatten(1)
    compiled = torch.compile(refined, fullgraph=True, dynamic=False)

    def launch() -> Tensor:
        at = torch.max(flat, dim=1).indices if index is None else index
        return compiled(flat, at, h, w, fit == "gaussian")

    return launch


if __name__ == "__main__":
    ladder.main(problem)
