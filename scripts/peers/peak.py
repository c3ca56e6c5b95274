"""`torch.max` over each plane, then the fit under `torch.compile`. A NaN would win that search."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

NAME = "torch"
CHANGE = "torch.max, then a compiled fit"


def fit(flat: Tensor, at: Tensor, height: int, width: int, gaussian: bool) -> Tensor:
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
        return position + torch.where(flag == 0, (right - left) / (2 * curvature), 0), flag

    x, x_flag = refine(at % width, width, 1)
    y, y_flag = refine(at // width, height, width)
    return torch.stack([x, y, centre, (x_flag | y_flag).float()], dim=1)


def prepare(
    inputs: dict[str, Tensor], parameters: dict[str, Any]
) -> Callable[[], dict[str, Tensor]]:
    flat = inputs["planes"].flatten(1)
    compiled = torch.compile(fit, fullgraph=True, dynamic=False)

    def launch() -> dict[str, Tensor]:
        at = inputs["index"] if "index" in inputs else torch.max(flat, dim=1).indices
        gaussian = parameters["fit"] == "gaussian"
        return {"peaks": compiled(flat, at, parameters["h"], parameters["w"], gaussian)}

    return launch
