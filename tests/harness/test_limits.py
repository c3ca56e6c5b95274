"""Full disks, interrupts, lack of memory and arrays past 2^31."""

import os
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

INTERRUPTS = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]
INPUTS = ["--in", "x=x.npy", "--in", "gain=gain.npy", "--in", "tally=tally.npy"]
large = pytest.mark.skipif(
    "LADDER_LARGE_TESTS" not in os.environ, reason="set LADDER_LARGE_TESTS=1; it takes 9 GB"
)
SOLVE = ["solve", "weigh", *INPUTS, "--out", "ends=ends.npy"]


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.is_file()}


@pytest.fixture
def earlier(tmp_path):
    """The files in the folder: the inputs of SOLVE, and outputs of an earlier run."""
    np.save(tmp_path / "x.npy", np.ones(100_000, np.float32))
    np.save(tmp_path / "tally.npy", np.ones(100_000, np.int32))
    np.save(tmp_path / "gain.npy", [2.0])
    for name in ("y.npy", "ends.npy"):
        (tmp_path / name).write_text("earlier")
    shutil.copy(Path(__file__).parent.parent / "data/schema1.json", tmp_path / "run.json")
    return contents(tmp_path)


def start(program, *arguments, limits=None, before=()):
    def prepare():
        signal.signal(signal.SIGHUP, signal.SIG_DFL)  # The tests may be under nohup.
        for limit, value in (limits or {}).items():
            resource.setrlimit(limit, (value, value))

    return subprocess.Popen(
        [*before, program.path, *arguments],
        cwd=program.folder,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=prepare,
    )


def ending(process):
    """The exit status and the messages."""
    with process:
        try:
            messages = process.communicate(timeout=120)[1]
        finally:
            process.kill()
    return process.returncode, messages


def assert_interrupts(process, interrupt):
    process.send_signal(interrupt)
    status, messages = ending(process)
    assert status == -interrupt
    assert "interrupted" in messages


def sparse_npy(file, dtype, shape, fortran_order=False):
    """An array of zeros that takes no room on disk."""
    return np.lib.format.open_memmap(file, "w+", dtype, shape, fortran_order)


@pytest.mark.parametrize("interrupt", INTERRUPTS)
def test_an_interrupt_while_reading(planted, earlier, tmp_path, interrupt):
    os.mkfifo(tmp_path / "bias.npy")
    process = start(planted, *SOLVE, "--in", "bias=bias.npy", "--variant", "honest")
    with (tmp_path / "bias.npy").open("wb"):  # This waits for the reader.
        assert_interrupts(process, interrupt)
    assert contents(tmp_path) == earlier


@pytest.mark.parametrize("interrupt", INTERRUPTS)
def test_an_interrupt_while_solving(ladder, tmp_path, interrupt):
    ladder("inputs", "bioheat", "--out", ".")
    (tmp_path / "out.npy").write_text("earlier")
    earlier = contents(tmp_path)
    inputs = ["--in", "labels=labels.npy", "--in", "tissues=tissues.npy"]
    process = start(ladder, "solve", "bioheat", *inputs, "--set", "steps=1e9", "--out", "out.npy")
    assert "% bioheat" in process.stderr.readline()
    assert_interrupts(process, interrupt)
    assert contents(tmp_path) == earlier


@pytest.mark.parametrize("interrupt", INTERRUPTS)
def test_an_interrupt_while_writing_changes_no_output(planted, earlier, tmp_path, interrupt):
    os.mkfifo(tmp_path / "slow.npy")
    outputs = ["--out", "y.npy", "--out", "tally=slow.npy"]
    process = start(planted, *SOLVE, *outputs, "--variant", "honest")
    with (tmp_path / "slow.npy").open("rb"):  # The last output now waits for us to read it.
        assert len(contents(tmp_path)) == len(earlier) + 2
        assert_interrupts(process, interrupt)
    assert contents(tmp_path) == earlier


def worker_of(process):
    """Waits for the child that runs the hanging variant, which leaves a folder as its sign."""
    while not (sign := list(Path(f"/proc/{process.pid}/cwd").glob("hanging-*"))):
        assert process.poll() is None
        time.sleep(0.02)
    return int(sign[0].name.removeprefix("hanging-"))


@pytest.mark.parametrize("interrupt", INTERRUPTS)
@pytest.mark.parametrize("command", [["run", "--out", "run.json"], ["check"]], ids=lambda c: c[0])
def test_an_interrupt_leaves_no_worker(planted, earlier, tmp_path, command, interrupt):
    selectors = ["weigh", "--case", "small", "--variant", "waiting", "--budget", "100"]
    with start(planted, *command, *selectors) as process:
        worker = worker_of(process)
        process.send_signal(interrupt)
        assert process.wait(timeout=120) == -interrupt
        assert not Path(f"/proc/{worker}").exists()
        assert "interrupted" in process.stderr.read()
    assert contents(tmp_path) == earlier


def test_nohup_is_respected(planted, earlier, tmp_path):
    os.mkfifo(tmp_path / "bias.npy")
    process = start(planted, *SOLVE, "--in=bias=bias.npy", "--variant=honest", before=["nohup"])
    with (tmp_path / "bias.npy").open("wb") as pipe:
        process.send_signal(signal.SIGHUP)
        pipe.write(earlier["x.npy"])
    assert ending(process)[0] == 0


def test_a_worker_that_the_system_kills_is_explained(planted, tmp_path):
    selectors = ["weigh", "--case", "small", "--variant", "waiting", "--budget", "100"]
    process = start(planted, "run", *selectors, "--out", "run.json")
    os.kill(worker_of(process), signal.SIGKILL)
    assert ending(process)[0] == 1
    assert "out of memory" in (tmp_path / "run.json").read_text()


@pytest.mark.parametrize(
    ("arguments", "unwritten"),
    [
        ([*SOLVE, "--out", "y.npy"], "y.npy"),
        (["run", "weigh", "--quick", "--out", "run.json"], "run.json.unfinished"),
    ],
    ids=["solve", "run"],
)
def test_a_failed_write_changes_no_output(planted, earlier, tmp_path, arguments, unwritten):
    limits = {resource.RLIMIT_FSIZE: 1000}
    status, messages = ending(start(planted, *arguments, "--variant", "honest", limits=limits))
    assert status == 2
    assert f"{unwritten} was not written: File too large" in messages
    assert contents(tmp_path) == earlier


@pytest.mark.parametrize(
    ("problem", "case", "inputs", "output"),
    [
        ("peak", ["--set", "n=5000"], ["planes"], "out.npy"),
        ("peak", ["--set", "n=5000"], ["planes"], "out.csv"),
        ("bioheat", [], ["labels", "tissues", "temperature"], "out.nii"),
        ("bioheat", [], ["labels", "tissues", "temperature"], "out.nii.gz"),
    ],
)
def test_a_full_disk_in_every_format(ladder, tmp_path, problem, case, inputs, output):
    # A file system of 16 KiB that only these processes see.
    private = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    mount = "mount -t tmpfs -o size=16k none disk"
    (tmp_path / "disk").mkdir()
    if not shutil.which("unshare") or subprocess.call([*private, mount], cwd=tmp_path) != 0:
        pytest.skip("no private mounts")
    ladder("inputs", problem, *case, "--out", ".")
    script = f'{mount}; echo earlier >disk/{output}; "$0" "$@"; s=$?; cp -r disk left; exit $s'
    options = [f"--in={name}={name}.npy" for name in inputs] + [f"--out=disk/{output}"]
    status, messages = ending(start(ladder, "solve", problem, *options, before=[*private, script]))
    assert status == 2
    assert f"disk/{output} was not written: No space left on device" in messages
    assert contents(tmp_path / "left") == {output: b"earlier\n"}


def test_an_input_beyond_the_host_memory(ladder, tmp_path):
    sparse_npy(tmp_path / "planes.npy", "u1", (2**21, 1024, 1024))
    message = ladder.refuses("solve", "peak", "--in", "planes=planes.npy", "--out", "out.npy")
    assert "planes.npy: out of host memory: this needs 8796.1 GB more" in message
    assert "out of host memory" in ladder.refuses("run", "peak", "--case=post", "--set=n=1e10")


@pytest.fixture
def terabytes_of_output(ladder, tmp_path):
    """The options of a `solve` whose inputs are small."""
    ladder("inputs", "teukolsky", "--case", "patch", "--out", ".")
    np.save(tmp_path / "orbit.npy", np.load(tmp_path / "orbit.npy").repeat(200_000, 0))
    np.save(tmp_path / "th.npy", np.linspace(1, 2, 1000))
    np.save(tmp_path / "r.npy", np.linspace(5, 6, 2000))
    inputs = [f"--in={name}={name}.npy" for name in ("orbit", "r", "th")]
    constants = ["--set=a=0.9", "--set=E=0.94", "--set=lz=2.65"]
    return ["solve", "teukolsky", *inputs, *constants, "--out", "out.npy"]


def test_an_output_beyond_the_host_memory(ladder, terabytes_of_output):
    message = ladder.refuses(*terabytes_of_output, "--variant", "cpu_threads")
    assert "out of host memory: this needs 6400.0 GB more" in message


def test_an_allocation_that_the_system_refuses(planted, ladder, earlier, tmp_path):
    sparse_npy(tmp_path / "planes.npy", "f4", (2**8, 1024, 1024))
    arguments = ["solve", "peak", "--in=planes=planes.npy", "--variant=cpu_serial", "--out=p.npy"]
    status, messages = ending(start(ladder, *arguments, limits={resource.RLIMIT_DATA: 2**30}))
    assert (status, "out of host memory" in messages) == (2, True)

    assert "out of host memory" in planted.refuses(*SOLVE, "--variant", "greedy")
    rows = planted.rows("weigh", "--quick", "--variant", "greedy", "--variant", "honest", status=1)
    assert rows["weigh/greedy/small"]["reason"] == "out of host memory"
    assert rows["weigh/honest/small"]["status"] == "ok"


@pytest.mark.gpu
def test_an_output_beyond_the_device_memory(ladder, terabytes_of_output, tmp_path):
    message = ladder.refuses(*terabytes_of_output, "--variant", "flat_tiles")
    assert "'flat_tiles' cannot solve this: out of device memory: it needs" in message
    assert not list(tmp_path.glob("*out.npy"))


@pytest.mark.gpu
def test_a_workspace_beyond_the_device_memory(planted, earlier, tmp_path):
    assert "out of device memory" in planted.refuses(*SOLVE, "--variant", "gpu_greedy")
    assert contents(tmp_path) == earlier
    rows = planted.rows("weigh", "--quick", "--variant", "gpu_greedy", "--variant", "gpu_honest")
    assert "out of device memory" in rows["weigh/gpu_greedy/small"]["reason"]
    assert rows["weigh/gpu_honest/small"]["status"] == "ok"


@large
@pytest.mark.parametrize(
    ("dtype", "fortran_order", "variant"),
    [("<f4", False, "cpu_threads"), (">i2", True, "cpu_threads")]
    + [
        pytest.param("<f4", False, name, marks=pytest.mark.gpu)
        for name in ("lane_groups", "streamed_tiles", "split_planes")
    ],
)
def test_planes_past_two_to_the_31_elements(ladder, tmp_path, dtype, fortran_order, variant):
    planes = sparse_npy(tmp_path / "planes.npy", dtype, (2**21 + 3, 32, 32), fortran_order)
    expected = np.tile(np.float32([0, 0, 0, 1]), (len(planes), 1))
    for height, plane in enumerate([5, 2**19, 2**20, 2**21, 2**21 + 2], 1):
        planes[plane, 7, 30 - height] = height
        expected[plane] = [30 - height, 7, height, 0]
    planes.flush()
    ladder("solve", "peak", "--in", "planes=planes.npy", "--variant", variant, "--out", "peaks.npy")
    np.testing.assert_array_equal(np.load(tmp_path / "peaks.npy"), expected)


def ending_in(file, size, last_bytes):
    with file.open("wb") as out:
        out.seek(size - len(last_bytes))
        out.write(last_bytes)


@large
def test_records_past_two_to_the_31_bytes(ladder, tmp_path):
    ending_in(tmp_path / "a.pos", 2**31 + 32, np.array([0, np.nan, 0, 27], ">f4").tobytes())
    message = ladder.refuses("solve", "fourier", "--in", "points=a.pos", "--out", "f.npy")
    assert f"atom {2**27 + 1} (from 0) has y = nan" in message

    ending_in(tmp_path / "z.cf32", 2**31 + 16, np.complex64(3 + 4j).tobytes())
    np.save(tmp_path / "y.npy", [1.0])
    ladder("inputs", "overlap_add", "--in", "y=y.npy", "--in", "z=z.cf32", "--out", "read")
    assert np.load(tmp_path / "read/z.npy", "r")[0, 2**28 :, 0].tolist() == [0, 3 + 4j]
    (tmp_path / "read/z.npy").unlink()


@large
@pytest.mark.parametrize(("name", "header"), [("a.csv", "atom x y z"), ("a.xyz", "2049\n")])
def test_text_past_two_to_the_31_bytes(ladder, tmp_path, name, header):
    with (tmp_path / name).open("w") as out:
        out.write(header + "\n")
        out.writelines(f"{'A' * 2**20} {atom} 2 3\n" for atom in range(2049))
    ladder("inputs", "fourier", "--in", f"points={name}", "--out", "read")
    (tmp_path / name).unlink()
    assert np.load(tmp_path / "read/points.npy").tolist() == [[i, 2, 3] for i in range(2049)]
