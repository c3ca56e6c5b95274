import json
import re
from pathlib import Path

import numpy as np
import pytest

COLUMNS = ["rp", "tp", "phip", "drdt", "d2rdt2", "d3rdt3"]
COLUMNS += ["dthdt", "d2thdt2", "d3thdt3", "dphidt", "d2phidt2"]
CONSTANTS = ["M", "a", "nmu", "mm", "E", "lz", "wr", "wt"]
CASES = json.loads(Path(__file__).with_name("golden.json").read_text())["cases"]
# Eccentric and inclined, around a spinning hole, so that every column matters.
GOLDEN = next(case for case in CASES if all(case["inputs"][name] for name in [*COLUMNS, "a", "mm"]))
GIVEN = GOLDEN["inputs"]


@pytest.fixture
def command(tmp_path):
    """Writes the golden case with `changes`, and returns the arguments that solve it."""

    def write(*, columns=COLUMNS, separator=",", first=None, **changes):
        values = {**GIVEN, **changes}
        lines = [columns, [repr(values[name]) for name in columns]]
        (tmp_path / "orbit.csv").write_text("".join(separator.join(row) + "\n" for row in lines))
        np.save(tmp_path / "r.npy", np.atleast_1d(values["r"]))
        (tmp_path / "th.csv").write_text(f"{values['th']!r}\n")
        files = ["orbit=orbit.csv", "r=r.npy", "th=th.csv"]
        if first is not None:
            np.save(tmp_path / "first.npy", [first])
            files.append("first=first.npy")
        options = [f"--in={file}" for file in files]
        options += [f"--set={name}={values[name]}" for name in [*CONSTANTS, "nr"] if name in values]
        return ["solve", "teukolsky", *options, "--variant=cpu_threads", "--out=source.npy"]

    return write


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"columns": ["Q", *reversed(COLUMNS)], "separator": ";"},
        {"r": [50, 60, GIVEN["r"], 70], "first": 2, "nr": 1},
    ],
)
def test_files_give_the_golden_value(ladder, command, tmp_path, changes):
    ladder(*command(**changes))
    source = np.load(tmp_path / "source.npy")
    assert (source.shape, source.dtype) == ((1, 1, 1), np.complex128)
    assert abs(source.item() - complex(GOLDEN["re"], GOLDEN["im"])) <= 1e-12 * GOLDEN["scale"]


def test_the_source_is_zero_far_from_the_particle(ladder, command, tmp_path):
    ladder(*command(r=[GIVEN["rp"] + 100 * GIVEN["wr"], 1e9]))
    np.testing.assert_array_equal(np.load(tmp_path / "source.npy"), [[[0, 0]]])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"M": 1, "a": 0, "r": [5, 2]}, "r.npy: r[1]: the radius is 2"),
        ({"r": [np.nan]}, "r[0]: the radius is nan"),
        ({"rp": 0.1}, "orbit.csv: orbit[0]: the radius is 0.1"),
        ({"M": 1, "a": -1}, "|a| < M"),
        ({"wr": 0}, "wr is 0"),
        ({"wr": 1e-200}, "wr is 1e-200"),
        ({"r": [1e200]}, "at most 1e+20"),
        ({"wt": -0.5}, "wt is -0.5"),
        ({"tp": 0}, "orbit[0]: tp is 0"),
        ({"tp": np.pi}, "between the poles"),
        ({"th": 90}, "th.csv: th[0]: the angle is 90"),
        ({"E": 0, "lz": 0}, "not finite with E=0"),
        ({"columns": COLUMNS[:-1]}, "d2phidt2"),
        ({"r": [50, 60], "first": 1, "nr": 2}, "do not fit a grid of 2"),
        ({"r": [50, 60], "first": -1, "nr": 1}, "do not fit a grid of 2"),
        ({"r": [50, 60], "nr": 1}, "'first'"),
    ],
)
def test_inputs_outside_the_domain_are_refused(ladder, command, tmp_path, changes, message):
    assert message in ladder.refuses(*command(**changes))
    assert not (tmp_path / "source.npy").exists()


def test_the_generated_orbit_is_an_eccentric_inclined_geodesic(ladder, tmp_path):
    ladder("inputs", "teukolsky", "--case", "orbit", "--out", "case")
    given = json.loads((tmp_path / "case/case.json").read_text())["parameters"]
    orbit = dict(zip(COLUMNS, np.load(tmp_path / "case/orbit.npy").T, strict=True))
    assert np.ptp(orbit["rp"]) > 2
    assert np.ptp(orbit["tp"]) > 0.5
    orbit["phip"] = np.unwrap(orbit["phip"])
    for chain in (COLUMNS[:1] + COLUMNS[3:6], ["tp", *COLUMNS[6:9]], ["phip", *COLUMNS[9:]]):
        for name, rate in zip(chain, chain[1:], strict=False):
            error = np.gradient(orbit[name], 0.5, edge_order=2) - orbit[rate]
            assert np.abs(error).max() < 1e-2 * np.abs(orbit[rate]).max(), rate
    widths = (np.load(tmp_path / "case/r.npy") - orbit["rp"][:, None]) / given["wr"]
    assert np.mean(np.abs(widths) < 20) > 0.7


def test_an_impossible_orbit_is_refused(ladder):
    assert "r0=30" in ladder.refuses("inputs", "teukolsky", "--set", "r0=30", "--out", "case")


def test_every_variant_passes_on_awkward_shapes(ladder):
    assert "cpu_threads" in ladder("check", "teukolsky").stdout


def test_many_tiles_on_many_threads_pass(ladder):
    sizes = ["--set=steps=3", "--set=nth=70", "--set=nr=600"]
    rows = ladder.rows("teukolsky", "--case=patch", *sizes, "--variant=cpu_threads")
    assert [row["status"] for row in rows.values()] == ["ok"]


@pytest.mark.gpu
@pytest.mark.parametrize(("steps", "nth", "nr"), [(19, 11, 513), (41, 13, 1), (23, 30, 10)])
def test_tiles_with_steps_and_angles_left_over_pass(ladder, steps, nth, nr):
    sizes = [f"--set=steps={steps}", f"--set=nth={nth}", f"--set=nr={nr}", f"--set=grid={nr}"]
    names = ["kernel_loop", "separable", "register_tile", "flat_tiles"]
    variants = [f"--variant={name}" for name in names]
    table = ladder("check", "teukolsky", "--case=patch", *sizes, *variants).stdout
    assert re.findall(r"^\w+ .*?  (ok|wrong|skipped)\b", table, re.MULTILINE) == 4 * ["ok"]


@pytest.mark.gpu
def test_every_variant_is_clean_under_the_sanitizer(ladder):
    assert "register_tile" in ladder("check", "teukolsky", "--sanitize").stdout


@pytest.mark.gpu
def test_best_says_that_it_serves_the_forums_call_on_the_cpu(ladder):
    (row,) = ladder.rows("teukolsky", "--case=post", "--variant=best").values()
    assert row["status"] == "ok"
    assert "on the CPU" in row["note"]


def test_shortcuts_are_rejected(planted):
    wide = ["--case=post", "--set=steps=40", "--set=dt=2", "--set=wr=0.02"]
    rows = planted.rows("teukolsky", *wide, "--variant=bad_*", "--variant=cpu_serial", status=1)
    assert [row["status"] for row in rows.values()] == ["ok"] + 4 * ["wrong"]


@pytest.mark.parametrize("name", ["a", "E", "lz"])
def test_an_orbit_from_a_file_needs_its_constants(ladder, command, name):
    arguments = [word for word in command() if not word.startswith(f"--set={name}=")]
    assert ladder.refuses(*arguments).endswith(f"add --set {name}=VALUE\n")


@pytest.mark.parametrize("th", [3.141593, 3.1416, float(np.float32(np.pi))])
def test_pi_may_be_rounded_up(ladder, command, tmp_path, th):
    def source(angle):
        ladder(*command(th=angle, wt=1))
        return np.load(tmp_path / "source.npy").item()

    assert source(th) == source(np.pi)


@pytest.mark.parametrize("phip", [1e6 + 0.1, 12345678.9])
def test_a_phase_of_many_turns_keeps_its_digits(ladder, command, tmp_path, phip):
    def source(angle):
        ladder(*command(phip=angle, mm=3))
        return np.load(tmp_path / "source.npy").item()

    np.testing.assert_allclose(source(phip), source(0.0) * np.exp(-1j * phip) ** 3, rtol=1e-13)
