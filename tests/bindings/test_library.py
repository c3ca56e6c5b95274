"""Ladder::kernels, through programs in C and Fortran and through the harness's check."""

import json
import re
import subprocess

import pytest

BAD_INPUT = 1


def output_of(*command, text=None):
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


@pytest.fixture(autouse=True)
def library(ladder):
    path = ladder.path.with_name("libladder_kernels.so")
    if not path.exists():
        pytest.skip("the library needs all five problems")
    return path


@pytest.fixture
def c_tests(ladder, tmp_path):
    return type(ladder)("ladder_c_tests", tmp_path)


@pytest.fixture
def study(ladder, tmp_path):
    return type(ladder)("ladder_library", tmp_path)


@pytest.fixture
def fortran(library):
    """The folder of the Fortran programs."""
    if not library.with_name("ladder_fortran_tests").exists():
        pytest.skip("no Fortran compiler")
    return library.parent


@pytest.fixture
def golden(root):
    return json.loads((root / "tests/teukolsky/golden.json").read_text())["cases"]


@pytest.mark.parametrize("where", ["cpu", pytest.param("gpu", marks=pytest.mark.gpu)])
def test_a_c_program_gets_right_answers_and_clear_refusals(c_tests, where):
    assert "passed: answers" in c_tests(where).stdout


def test_without_a_gpu_only_host_plans_are_made(c_tests):
    assert "passed" in c_tests("cpu", "no_gpu", env={"CUDA_VISIBLE_DEVICES": ""}).stdout


@pytest.mark.gpu
@pytest.mark.parametrize("where", ["host", "device"])
def test_runs_on_device_arrays_allocate_nothing(c_tests, where):
    counts = c_tests("gpu", f"{where}_allocations").stdout
    if not counts:
        pytest.skip("built without CUPTI")
    assert "passed" in counts


def test_the_library_passes_the_check_that_every_variant_does(study):
    assert "library_cpu" in study("check", "--variant", "library*").stdout


def test_the_module_reaches_all_five_problems(fortran):
    assert "passed" in output_of(fortran / "ladder_fortran_tests").stdout


def call_csource(fortran, *calls):
    """Each call is a golden case's inputs with changes. Returns rows, and standard error."""
    names = "M a nmu mm E lz wr wt rp tp phip drdt d2rdt2 d3rdt3 dthdt d2thdt2 d3thdt3 dphidt"
    names += " d2phidt2 r th k ip setup"
    calls = [{"k": 1, "ip": 150, "setup": 1, **call} for call in calls]
    text = "".join(" ".join(repr(call[name]) for name in names.split()) + "\n" for call in calls)
    done = output_of(fortran / "ladder_fortran_legacy", text=text)
    return [list(map(float, line.split())) for line in done.stdout.splitlines()], done.stderr


def test_old_fortran_gets_the_golden_values_through_csource(fortran, golden):
    # From the first window of the grid to the last, and from its first point to its last.
    ips = [*range(119, 178), 179]
    places = [*range(1, 237, 4), 240]
    calls = zip(golden, ips, places, strict=True)
    rows, errors = call_csource(
        fortran, *({**case["inputs"], "ip": ip, "k": k} for case, ip, k in calls)
    )
    assert errors == ""
    for case, (setup, status, real, imaginary, nans) in zip(golden, rows, strict=True):
        assert (setup, status, nans) == (0, 0, 0)
        error = abs(complex(real, imaginary) - complex(case["re"], case["im"]))
        assert error <= 1e-12 * case["scale"], case["id"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"ip": 118}, "csource: ip is 118, but on a grid of 300 radii it must be from 119 to 179"),
        ({"ip": 180}, "csource: ip is 180"),
        ({"ip": -(2**31) + 500}, "csource: ip is -2147483148"),
        ({"setup": 0}, "csource: csource_setup has not been called"),
        ({"setup": 2}, "r is not the grid that csource_setup had"),
        ({"rp": 1.0}, "must be outside the horizon"),
        ({"th": -0.1}, "the angle is -0.1"),
        ({"drdt": float("nan")}, "drdt is nan"),
    ],
)
def test_a_bad_call_of_csource_gives_nan_a_status_and_a_message(fortran, golden, change, message):
    good = golden[3]["inputs"]
    (bad, after), errors = call_csource(fortran, {**good, **change}, good)
    assert (bad[1], bad[4]) == (BAD_INPUT, 240)
    assert message in errors
    assert (after[1], after[4]) == (0, 0)


def test_a_failed_setup_does_not_leave_the_old_constants(fortran, golden):
    good = golden[3]["inputs"]
    (_, bad), errors = call_csource(fortran, good, {**good, "a": 9.0})
    assert (bad[0], bad[1], bad[4]) == (BAD_INPUT, BAD_INPUT, 240)
    assert "csource_setup: a is 9 and M is 1.25" in errors


def test_the_library_exports_the_header_and_the_module_binds_all_of_it(library, root):
    header = (root / "bindings/include/ladder/kernels.h").read_text()
    declared = set(re.findall(r"^\w[\w *]* (ladder_\w+|csource_\w*)\(", header, re.MULTILINE))
    exported = output_of("nm", "-D", "--defined-only", "-j", library).stdout.split()
    assert set(exported) == declared
    module = (root / "bindings/fortran/ladder_kernels.f90").read_text()
    assert {name for name in declared if not re.search(rf'{name}["(]', module)} == set()


def test_the_library_holds_no_registry_benchmark_peer_or_file_format(library):
    symbols = output_of("nm", "-C", library).stdout
    assert "peak::cpu_threads" in symbols
    unwanted = "all_problems find_problem find_variant AddProblem benchmark:: nlohmann read_npy"
    unwanted += " read_table nifti cublas cufinufft cupti"
    assert [word for word in unwanted.split() if word in symbols] == []
    needed = output_of("readelf", "-d", library).stdout
    assert not re.search("NEEDED.*(benchmark|nifti|cublas|cufinufft|cupti|libcuda)", needed)
