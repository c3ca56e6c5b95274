#!/usr/bin/env python3
"""Times a problem's PyTorch peer on its cases' own inputs, has Ladder check it, and writes rows.

Options that are not listed here, such as --seed, --set and --in, go to Ladder.
"""

import argparse
import importlib
import json
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ladder_program import add_program_option, call

try:
    import numpy as np
    import torch
except ImportError:
    sys.exit("The PyTorch peers need NumPy and PyTorch, built for CUDA.")

ROUNDS = 16
SECONDS_PER_ROUND = 0.003


def time_rounds(launch: Callable[[], object], reset: Callable[[], None]) -> dict[str, Any]:
    def sample() -> float:
        reset()
        torch.cuda.synchronize()
        start = time.perf_counter()
        launch()
        torch.cuda.synchronize()
        return time.perf_counter() - start

    count = max(1, min(30, int(SECONDS_PER_ROUND / min(sample() for _ in range(3)))))
    rounds = [1e6 * statistics.median(sample() for _ in range(count)) for _ in range(ROUNDS)]
    return {"rounds": [round(value, 3) for value in rounds], "samples": count * ROUNDS}


def measure(peer: Any, folder: Path, cache: str) -> dict[str, Any]:
    """Leaves the outputs of the last timed launch in `folder`, and returns the times."""
    case = json.loads((folder / "case.json").read_text())
    on_host = {name: torch.from_numpy(np.load(folder / f"{name}.npy")) for name in case["inputs"]}
    inputs = {name: array.cuda() for name, array in on_host.items()}
    launch = peer.prepare(inputs, case["parameters"])
    for _ in range(2):  # Compiling and tuning must be over before the capture.
        launch()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        outputs = launch()
    evictor = torch.ones(3 * torch.cuda.get_device_properties(0).L2_cache_size // 4, device="cuda")

    def reset() -> None:
        for output in outputs.values():
            output.fill_(torch.nan if output.is_floating_point() or output.is_complex() else -1)
        if cache == "cold":
            evictor.sum()

    def from_host() -> None:
        for name, array in on_host.items():
            if not case["inputs"][name]["fixed"]:
                inputs[name].copy_(array)
        graph.replay()
        for output in outputs.values():
            output.cpu()

    times = {"wall_us": time_rounds(graph.replay, reset)}
    if case["clock"] == "total":
        times["total_us"] = time_rounds(from_host, reset)
    for name, output in outputs.items():
        np.save(folder / f"output.{name}.npy", output.cpu().numpy())
    software = f"PyTorch {torch.__version__}"
    method = "one CUDA graph, replayed from Python"
    return {
        "variant": peer.NAME,
        "change": peer.CHANGE,
        "software": software,
        "method": method,
        "cache": cache,
        **times,
    }


def surveyed_shapes(file: Path, problem: str) -> list[tuple[list[str], list[str]]]:
    """For each shape of a survey, the options that make it and the parameters that name it."""
    survey = json.loads(file.read_text())
    shapes = []
    for row in survey["benchmarks"]:
        if (row["problem"], row["variant"]) == (problem, "best"):
            settings = [
                f"--set={name}={','.join(map(str, value)) if isinstance(value, list) else value}"
                for name, value in row["sweep"].items()
            ]
            seed = f"--seed={survey['context']['seed']}"
            shapes.append((["--case=custom", seed, *settings], list(row["sweep"])))
    return shapes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    peers = sorted(file.stem for file in Path(__file__).with_name("peers").glob("[a-z]*.py"))
    parser.add_argument("problem", choices=peers)
    shapes = parser.add_mutually_exclusive_group()
    shapes.add_argument("--case", action="append", help="may repeat; default: all")
    shapes.add_argument("--survey", type=Path, help="take the shapes of this survey's results file")
    parser.add_argument("--cache", choices=["cold", "warm"], default="cold")
    parser.add_argument("--out", required=True, help="the results file to make or add to")
    add_program_option(parser)
    options, for_ladder = parser.parse_known_args()
    if not torch.cuda.is_available():
        sys.exit("PyTorch finds no GPU.")
    peer = importlib.import_module(f"peers.{options.problem}")
    listing = json.loads(call(options.program, "list", options.problem, "--json").stdout)
    named = [case["name"] for case in listing["problems"][0]["cases"]]
    from_files = any(word.split("=")[0] == "--in" for word in for_ladder)

    cases = options.case or (["custom"] if from_files else named)
    points: list[tuple[list[str], list[str]]] = [(["--case", case], []) for case in cases]
    if options.survey:
        points = surveyed_shapes(options.survey, options.problem)

    status = 0
    for point, swept in points:
        selectors = [options.problem, *point, *for_ladder]
        torch.compiler.reset()  # Each shape gets code of its own, not one dynamic version.
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            call(options.program, "inputs", *selectors, "--out", folder)
            times = measure(peer, folder, options.cache) | {"swept": swept}
            (folder / "times.json").write_text(json.dumps(times))
            outputs = [
                f"--output={file.name.split('.')[1]}={file}" for file in folder.glob("output.*")
            ]
            record = ["--times", folder / "times.json", "--out", options.out]
            checked = call(options.program, "check", *selectors, *outputs, *record, allow=1)
        print(checked.stdout, end="")
        status = max(status, checked.returncode)
    return status


if __name__ == "__main__":
    sys.exit(main())
