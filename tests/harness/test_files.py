"""Arrays in and out: .npy in all its forms, and files that must be refused."""

import io
import json
import os
import subprocess

import numpy as np
import pytest

VALUES = np.random.default_rng(1).integers(0, 100, (3, 4, 5))
TYPES = [
    "?",
    "i1",
    "u1",
    "i2",
    "u2",
    "i4",
    "u4",
    "i8",
    "u8",
    "f2",
    "f4",
    "f8",
    "g",
    "c8",
    "c16",
    "G",
]


def npy_bytes(array, version=None):
    buffer = io.BytesIO()
    np.lib.format.write_array(buffer, array, version)
    return buffer.getvalue()


@pytest.fixture
def round_trip(ladder, tmp_path):
    def run(content):
        (tmp_path / "given.npy").write_bytes(content)
        ladder("inputs", "peak", "--in", "planes=given.npy", "--out", "folder")
        return np.load(tmp_path / "folder" / "planes.npy")

    return run


@pytest.mark.parametrize("code", TYPES)
def test_any_type_byte_order_and_memory_order(round_trip, code):
    for byte_order, memory_order in [("<", "C"), (">", "C"), ("<", "F"), (">", "F")]:
        array = VALUES.astype(np.dtype(code).newbyteorder(byte_order), order=memory_order)
        read = round_trip(npy_bytes(array))
        assert read.dtype == np.float32
        np.testing.assert_array_equal(read, array.real)


@pytest.mark.parametrize(
    "shape", [(9001, 3, 70), (300_000, 2, 3), (3, 2, 300_000), (1, 5000, 130), (70, 1, 9001)]
)
def test_a_large_array_is_put_together_from_its_pieces(round_trip, shape):
    values = np.arange(np.prod(shape)).reshape(shape)
    for code, order in [(">f4", "C"), ("<f8", "C"), ("<f4", "F"), (">i8", "F")]:
        np.testing.assert_array_equal(round_trip(npy_bytes(values.astype(code, order))), values)


@pytest.mark.parametrize("order", "CF")
def test_a_value_that_does_not_fit_is_named_by_its_place(ladder, tmp_path, order):
    values = np.zeros((300, 70, 130), order=order)
    values[201, 5, 77] = 1e300
    np.save(tmp_path / "planes.npy", values)
    message = ladder.refuses("inputs", "peak", "--in", "planes=planes.npy", "--out", "folder")
    assert f"planes.npy: element {(201 * 70 + 5) * 130 + 77} is 1e+300" in message


def test_an_input_may_be_a_pipe(ladder, tmp_path):
    command = [ladder.path, "inputs", "peak", "--in", "planes=/dev/stdin", "--out", tmp_path]
    subprocess.run(command, input=npy_bytes(VALUES), check=True)
    np.testing.assert_array_equal(np.load(tmp_path / "planes.npy"), VALUES)


def test_every_half_precision_value(round_trip):
    halves = np.arange(1 << 16, dtype=np.uint16).view(np.float16).reshape(4, 128, 128)
    np.testing.assert_array_equal(round_trip(npy_bytes(halves)), halves)


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_every_version(round_trip, version):
    np.testing.assert_array_equal(round_trip(npy_bytes(VALUES, version)), VALUES)


GOOD = npy_bytes(VALUES)
BAD = {
    "truncated: int64 [3, 4, 5] takes 480 bytes": GOOD[:-1],
    "is truncated": GOOD[:40],
    "too long": GOOD + b"\0",
    "not a .npy file": b"x,y\n1,2\n",
    "it is not a": b"",
    "takes 160000000000000 bytes": GOOD.replace(
        b"(3, 4, 5), }" + b" " * 12, b"(1000000000000, 4, 5), }"
    ),
    "header is damaged": GOOD.replace(b"(3, 4", b"(-3,4"),
    "not numbers": npy_bytes(np.array([[["a"]]])),
    "its shape is [5], but 'planes' must be [n, h, w]": npy_bytes(VALUES[0, 0]),
    "'h' must be at least 1": npy_bytes(VALUES[:, :0]),
    "plane 0 is complex": npy_bytes(VALUES + 1j),
    "float32 cannot hold": npy_bytes(VALUES + 1e300),
}


@pytest.mark.parametrize("message", BAD)
def test_a_bad_file_is_refused_by_name(ladder, tmp_path, message):
    (tmp_path / "bad.npy").write_bytes(BAD[message])
    (tmp_path / "out.npy").write_text("earlier")
    error = ladder.refuses("solve", "peak", "--in", "planes=bad.npy", "--out", "out.npy")
    assert "bad.npy" in error and message in error
    assert (tmp_path / "out.npy").read_text() == "earlier"


def test_no_damage_to_a_header_crashes(ladder, tmp_path):
    random = np.random.default_rng(2)
    for _ in range(60):
        content = bytearray(GOOD)
        content[random.integers(0, 80)] = random.integers(0, 256)
        (tmp_path / "bad.npy").write_bytes(content)
        done = ladder("inputs", "peak", "--in", "planes=bad.npy", "--out", "folder", status=None)
        assert done.returncode in (0, 2), bytes(content[:80])


@pytest.mark.parametrize(
    ("outputs", "message"),
    [
        (["planes.npy"], "would be lost"),
        (["link.npy"], "would be lost"),
        (["peaks.txt"], "can be written as .npy, .csv"),
        (["nowhere/peaks.npy"], "No such file or directory"),
        (["."], "must name a file"),
        (["peeks=peaks.npy"], "no output 'peeks'"),
        (["a.npy", "./a.npy"], "twice"),
    ],
)
def test_a_bad_destination_is_refused_and_nothing_is_lost(ladder, tmp_path, outputs, message):
    (tmp_path / "planes.npy").write_bytes(GOOD)
    (tmp_path / "link.npy").symlink_to("planes.npy")
    options = [f"--out={output}" for output in outputs]
    assert message in ladder.refuses("solve", "peak", "--in", "planes=planes.npy", *options)
    assert (tmp_path / "planes.npy").read_bytes() == GOOD
    assert sorted(file.name for file in tmp_path.iterdir()) == ["link.npy", "planes.npy"]


def test_any_file_name_reaches_a_worker(ladder, tmp_path):
    name = os.fsdecode(b"my \xff 'planes'=$1.npy")
    (tmp_path / name).write_bytes(GOOD)
    row = ladder.rows("peak", "--in", f"planes={name}", "--variant", "cpu_serial")[
        "peak/cpu_serial/custom"
    ]
    assert row["parameters"] == {"n": 3, "h": 4, "w": 5, "fit": "parabolic"}


def test_an_output_may_have_the_longest_name(ladder, tmp_path):
    (tmp_path / "planes.npy").write_bytes(GOOD)
    name = "p" * 251 + ".csv"
    ladder("solve", "peak", "--in", "planes=planes.npy", "--out", name)
    assert (tmp_path / name).read_text().startswith("x,y,maximum,flags\n")


def test_solve_writes_each_named_output(planted, tmp_path):
    for name, values in {"x": [1, 2, 3], "gain": [10, 100], "tally": [7, 8, 9]}.items():
        np.save(tmp_path / f"{name}.npy", values)
    inputs = [f"--in={name}={name}.npy" for name in ("x", "gain", "tally")]
    outputs = ["--out", "y.npy", "--out", "tally=counted.npy"]
    planted("solve", "weigh", *inputs, *outputs, "--variant", "honest")
    assert np.load(tmp_path / "y.npy").tolist() == [10, 200, 30]
    assert np.load(tmp_path / "counted.npy").tolist() == [8, 9, 10]
    assert "--in gain=FILE" in planted.refuses("solve", "weigh", inputs[0], *outputs)
    assert "demonstration" in planted.refuses(
        "solve", "weigh", *inputs, *outputs, "--variant", "sloppy"
    )


@pytest.fixture
def outside(axpy, tmp_path):
    """Runs a case as an outside program would, and returns the options that check it."""
    axpy("inputs", "axpy", "--case", "small", "--seed", 5, "--out", "case")
    a = json.loads((tmp_path / "case/case.json").read_text())["parameters"]["a"]
    x, y = (np.load(tmp_path / f"case/{name}.npy") for name in "xy")
    np.save(tmp_path / "right.npy", a * x + y)
    np.save(tmp_path / "wrong.npy", a * x)
    np.save(tmp_path / "short.npy", x[1:])
    times = {"variant": "numpy", "software": "NumPy", "method": "eager", "cache": "cold"}
    (tmp_path / "times.json").write_text(json.dumps({**times, "wall_us": {"rounds": [9, 10, 11]}}))
    return ["check", "axpy", "--case", "small", "--seed", 5, "--output"]


def test_an_outside_program_is_checked(axpy, outside):
    assert ": ok" in axpy(*outside, "y=right.npy").stdout
    assert ": wrong" in axpy(*outside, "y=wrong.npy", status=1).stdout
    assert "short.npy" in axpy.refuses(*outside, "y=short.npy")


def test_a_peer_that_passed_joins_the_ladder(axpy, outside, tmp_path):
    record = ["--times", "times.json", "--out", "peer.json"]
    axpy(*outside, "y=wrong.npy", *record, status=1)
    (row,) = json.loads((tmp_path / "peer.json").read_text())["benchmarks"]
    assert row["status"] == "wrong" and "wall_us" not in row

    axpy(*outside, "y=right.npy", *record)
    axpy.rows("--quick", "--seed", 5, "--variant", "reference")
    report = axpy("report", "run.json", "peer.json", "--baseline", "numpy").stdout
    assert "The baseline is numpy, at 10 ±" in report and "NumPy" in report
    assert report.count("axpy/small") == 1
    assert "a file of its own" in axpy.refuses(*outside, "y=right.npy", *record[:3], "run.json")
