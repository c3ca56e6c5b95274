#!/usr/bin/env python3
"""Times `ladder solve` on small and large files of each format, beside plain reads and writes."""

import argparse
import gzip
import json
import math
import os
import re
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "scripts"))

from ladder_program import add_program_option, call  # noqa: E402

Figures = dict[str, Any]

SMALL_BYTES = 50_000
# Files repeat a block of this size. A child's peak memory starts at its parent's, so no large
# array may be made here.
BLOCK_BYTES = 1 << 20
RANDOM = np.random.default_rng(1)
ORBIT_HEADER = "rp,tp,phip,drdt,d2rdt2,d3rdt3,dthdt,d2thdt2,d3thdt3,dphidt,d2phidt2\n"
TISSUES = """label,density_kg_m3,specific_heat_J_kg_K,conductivity_W_m_K,perfusion_ml_min_kg,fixed
0,1.16,1004,0.026,0,1
1,1045,3696,0.55,764,0
2,1896.5,1313,0.32,10,0
"""


@dataclass
class Inputs:
    files: dict[str, Path]
    # What the files hold, in the types that the problem declares.
    array_bytes: int


@dataclass
class Job:
    problem: str
    formats: str
    make: Callable[[Path, int], Inputs]
    output: str = "out.npy"
    settings: tuple[str, ...] = ()
    on_gpu_too: bool = False


def write_repeated(file: Path, header: bytes, block: bytes, size: int) -> Path:
    """`header`, and then `size` bytes of `block` over and over."""
    with gzip.open(file, "wb", 1) if file.suffix == ".gz" else file.open("wb") as out:
        out.write(header)
        for start in range(0, size, len(block)):
            out.write(block[: size - start])
    return file


def noise(dtype: str, mean: float = 0) -> bytes:
    count = BLOCK_BYTES // np.dtype(dtype).itemsize
    return bytes(RANDOM.normal(mean, 1, count).astype(dtype).tobytes())


def npy_header(dtype: str, shape: tuple[int, ...], fortran_order: bool = False) -> bytes:
    fields = {"descr": dtype, "fortran_order": fortran_order, "shape": shape}
    return b"\x93NUMPY\1\0" + struct.pack("<H", 118) + repr(fields).ljust(117).encode() + b"\n"


def nifti_header(dtype: str, shape: tuple[int, ...]) -> bytes:
    header = bytearray(352)
    struct.pack_into("<i36x8h", header, 0, 348, 3, *reversed(shape), 1, 1, 1, 1)
    struct.pack_into("<2h2x4f", header, 70, *{"|u1": (2, 8), "<f4": (16, 32)}[dtype], 1, 1, 1, 1)
    struct.pack_into("<f", header, 108, len(header))
    header[344:348] = b"n+1\0"
    return bytes(header)


def saved(file: Path, array: Any) -> Path:
    np.save(file, array)
    return file


def planes(
    folder: Path, size: int, dtype: str, sides: tuple[int, int] = (23, 19), fortran: bool = False
) -> Inputs:
    width = np.dtype(dtype).itemsize
    shape = (size // (math.prod(sides) * width), *sides)
    header, count = npy_header(dtype, shape, fortran), math.prod(shape)
    file = write_repeated(folder / "planes.npy", header, noise(dtype), count * width)
    return Inputs({"planes": file}, 4 * count)


def ions(folder: Path, size: int, name: str, ion_bytes: int) -> Inputs:
    count = size // ion_bytes
    file = write_repeated(folder / name, b"", noise(">f4"), count * ion_bytes)
    return Inputs({"points": file}, 12 * count)


def write_rows(file: Path, size: int, header: str, row: Callable[[], str]) -> int:
    """Returns the number of rows, which also takes the place of {} in `header`."""
    rows = [row() for _ in range(200)]
    block = "".join(rows).encode() * (1 + size // (100 * SMALL_BYTES))
    blocks = max(1, size // len(block))
    count = blocks * block.count(b"\n")
    write_repeated(file, header.format(count).encode(), block, blocks * len(block))
    return count


def atoms(folder: Path, size: int, name: str, header: str, form: str, mark: str = ".") -> Inputs:
    def row() -> str:
        return form.format(*RANDOM.uniform(-90, 90, 3)).replace(".", mark)

    return Inputs({"points": folder / name}, 24 * write_rows(folder / name, size, header, row))


def recording(folder: Path, size: int) -> Inputs:
    z = write_repeated(folder / "z.cf32", b"", noise("<f4"), size)
    return Inputs({"y": saved(folder / "y.npy", np.hanning(13)), "z": z}, size)


def body(folder: Path, size: int, extension: str) -> Inputs:
    shape = (max(1, size // (5 * 97 * 83)), 97, 83)
    header, count = npy_header if extension == ".npy" else nifti_header, math.prod(shape)
    labels = RANDOM.integers(0, 3, BLOCK_BYTES // 16, np.uint8).repeat(16).tobytes()
    # Temperatures differ only where there is a source, and zlib would take seconds on noise.
    start = noise("<f4", 37)[: BLOCK_BYTES // 8] + struct.pack("<f", 37) * (7 * BLOCK_BYTES // 32)
    files = {"tissues": folder / "tissues.csv"}
    files["tissues"].write_text(TISSUES)
    for name, dtype, block in (("labels", "|u1", labels), ("temperature", "<f4", start)):
        size = count * np.dtype(dtype).itemsize
        files[name] = write_repeated(folder / (name + extension), header(dtype, shape), block, size)
    # The source and the sink are inputs too, and default to zeros.
    return Inputs(files, 13 * count)


def orbit(folder: Path, size: int, radii: int, angles: int) -> Inputs:
    def row() -> str:
        values = [RANDOM.uniform(8, 10), RANDOM.uniform(1, 2), *RANDOM.uniform(0, 0.01, 9)]
        return ",".join(map(str, values)) + "\n"

    # `size` is that of the larger of the table and the output.
    row_bytes = len(row())
    table_size = size * row_bytes // max(row_bytes, 16 * radii * angles)
    steps = write_rows(folder / "orbit.csv", table_size, ORBIT_HEADER, row)
    files = {
        "orbit": folder / "orbit.csv",
        "r": saved(folder / "r.npy", np.linspace(8, 10, radii)),
        "th": saved(folder / "th.npy", np.linspace(1, 2, angles)),
    }
    return Inputs(files, 88 * steps)


def jobs() -> Iterator[Job]:
    """The arithmetic is kept light, so that the files take most of the time."""
    yield Job("peak", "float32 .npy", partial(planes, dtype="<f4"), on_gpu_too=True)
    yield Job("peak", "float64 .npy", partial(planes, dtype="<f8"))
    yield Job("peak", "big-endian .npy", partial(planes, dtype=">f4"))
    yield Job("peak", "Fortran-order .npy", partial(planes, dtype="<f4", fortran=True))
    yield Job("peak", ".npy to .csv", partial(planes, dtype="<f4", sides=(5, 3)), "out.csv")

    fourier = partial(Job, "fourier", settings=("grid=37,29,23", "tolerance=0.01"))
    yield fourier(".pos", partial(ions, name="ions.pos", ion_bytes=16), on_gpu_too=True)
    yield fourier(".epos", partial(ions, name="ions.epos", ion_bytes=44))
    xyz = partial(atoms, name="a.xyz", header="{}\n\n", form="Al {:12.6f} {:12.6f} {:12.6f}\n")
    yield fourier(".xyz", xyz)
    table = partial(atoms, name="atoms.csv")
    yield fourier(".csv", partial(table, header="x,y,z\n", form="{:.6f},{:.6f},{:.6f}\n"))
    sheet = partial(table, header="X;Y;Z\r\n", form="{:.6f};{:.6f};{:.6f}\r\n", mark=",")
    yield fourier(".csv with decimal commas", sheet)

    yield Job("overlap_add", ".cf32 to .npy", recording, settings=("hop=1",), on_gpu_too=True)
    for extension in (".npy", ".nii", ".nii.gz"):
        make, formats = partial(body, extension=extension), f"{extension} to {extension}"
        yield Job("bioheat", formats, make, "out" + extension, ("steps=3",), extension == ".nii")
    job = partial(Job, "teukolsky", settings=("a=0.9", "E=0.94", "lz=2.65"))
    yield job("long .csv", partial(orbit, radii=3, angles=1))
    yield job("large output", partial(orbit, radii=53, angles=7), on_gpu_too=True)


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def read_plainly(files: list[Path]) -> None:
    """As cat does, into one small buffer."""
    buffer = bytearray(BLOCK_BYTES)
    for file in files:
        with file.open("rb", buffering=0) as stream:
            while stream.readinto(buffer):
                pass


def solve(program: Path, job: Job, inputs: Inputs, output: Path, gpu: bool) -> Figures:
    command = [str(program.absolute()), "solve", job.problem, f"--out={output}"]
    command += [f"--in={name}={file}" for name, file in inputs.files.items()]
    command += [f"--set={setting}" for setting in job.settings]
    environment = os.environ if gpu else {**os.environ, "CUDA_VISIBLE_DEVICES": ""}
    start = time.perf_counter()
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        assert process.stdout is not None
        messages = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status != 0:
        sys.exit(f"{job.problem}, {job.formats}: {messages}")
    phases = {f"{name}_s": float(value) for name, value in re.findall(r"(\w+) (\S+) s\b", messages)}
    return {
        "variant": messages.split()[-1],
        "total_s": round(seconds, 3),
        **phases,
        "peak_bytes": usage.ru_maxrss * 1024,
    }


def measure(program: Path, job: Job, size: int, devices: list[str], folder: Path) -> list[Figures]:
    """A row for each device. A device that turns out to be missing is taken off the list."""
    output, rows = folder / job.output, []
    inputs = job.make(folder, SMALL_BYTES)
    for device in devices[: 2 if job.on_gpu_too else 1]:
        small = solve(program, job, inputs, output, device == "GPU")
        if device == "GPU" and small["variant"] != "best":
            devices.remove(device)
            continue
        rows.append(
            {"problem": job.problem, "formats": job.formats, "device": device, "small": small}
        )

    inputs = job.make(folder, size)
    files = list(inputs.files.values())
    for row in rows:
        output.unlink()
        row["large"] = solve(program, job, inputs, output, row["device"] == "GPU")
    written = output.stat().st_size
    unpacked = written
    if output.suffix == ".gz":
        with output.open("rb") as stream:
            stream.seek(-4, os.SEEK_END)
            (unpacked,) = struct.unpack("<I", stream.read())
    write_plainly = partial(write_repeated, folder / "plain", b"", noise("<f4"), written)
    shared = {
        "read_bytes": sum(file.stat().st_size for file in files),
        "written_bytes": written,
        "plain_read_s": round(seconds_of(partial(read_plainly, files)), 4),
        "plain_write_s": round(seconds_of(write_plainly), 4),
    }
    shared["data_bytes"] = max(shared["read_bytes"], inputs.array_bytes) + unpacked
    return [row | shared for row in rows]


def markdown(figures: Figures) -> str:
    """The table for the manual, from what main() saves."""
    lines = [
        "| Problem | Files | On | Small job, s | In, MB | Reading, s | `cat`, s | Out, MB "
        "| Writing, s | `dd`, s | Large job, s | Data, MB | Peak memory, MB |",
        "|---|---|---|" + "--:|" * 10,
    ]
    for row in figures["rows"]:
        small, large = row["small"], row["large"]
        lines.append(
            f"| `{row['problem']}` | {row['formats']} | {row['device']} | {small['total_s']:.2f} "
            f"| {row['read_bytes'] / 1e6:.0f} | {large['reading_s']:.3f} "
            f"| {row['plain_read_s']:.3f} | {row['written_bytes'] / 1e6:.1f} "
            f"| {large['writing_s']:.3f} | {row['plain_write_s']:.3f} "
            f"| {large['total_s']:.2f} | {row['data_bytes'] / 1e6:.0f} "
            f"| {large['peak_bytes'] / 1e6:.0f} ({small['peak_bytes'] / 1e6:.0f}) |"
        )
    note = f"On {figures['cores']} cores. `ladder list` takes {figures['list_s']:.2f} s."
    return "\n".join([*lines, "", note]) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_program_option(parser)
    parser.add_argument("--megabytes", type=int, default=128, help="of a large file; default: 128")
    parser.add_argument("--folder", type=Path, help="on the disk to measure; default: $TMPDIR")
    parser.add_argument("--out", type=Path, help="a JSON file for the figures")
    options = parser.parse_args()

    list_seconds = min(seconds_of(partial(call, options.program, "list")) for _ in range(3))
    devices, rows = ["CPU", "GPU"], []
    for job in jobs():
        with tempfile.TemporaryDirectory(dir=options.folder) as folder:
            rows += measure(options.program, job, options.megabytes * 10**6, devices, Path(folder))
    figures = {
        "cores": len(os.sched_getaffinity(0)),
        "list_s": round(list_seconds, 3),
        "rows": rows,
    }
    if options.out:
        options.out.write_text(json.dumps(figures, indent=1) + "\n")
    print(markdown(figures), end="")


if __name__ == "__main__":
    main()
