"""No wrong Python variant gets a time, and no honest one is turned away."""

import runpy
from pathlib import Path

import pytest

PLANTED = Path(__file__).with_name("planted.py")
ON_CPU = ["cpu_numpy", "cpu_torch", "cpu_jax"]
ON_GPU = [
    pytest.param(f"gpu_{name}", marks=pytest.mark.gpu) for name in ("torch", "cupy", "jax", "cuda")
]


@pytest.mark.parametrize("prefix", ON_CPU + ON_GPU)
def test_each_fault_is_named(study_in, prefix):
    if prefix != "gpu_cuda":
        pytest.importorskip(prefix[4:])
    reasons = runpy.run_path(str(PLANTED))["REASONS"]
    rows = study_in(PLANTED).rows("--variant", f"{prefix}_*", "--budget", 0.1, status=1)
    assert rows.keys() == {name for name in reasons if name.startswith(prefix)}
    amiss = {
        name: row["reason"] or row["status"]
        for name, row in rows.items()
        if reasons[name] not in row["reason"] or ("wall_us" in row) == bool(reasons[name])
    }
    assert not amiss
    for name, row in rows.items():
        assert row.get("replayed", False) == name.endswith("doubled")
        assert ("device_us" in row) == (prefix.startswith("gpu") and row["status"] == "ok")
        if name.endswith("side_stream"):  # It sleeps there for 200 µs or more.
            assert min(row["wall_us"]["median"], row["device_us"]["median"]) > 150


def test_a_traceback_shows_the_study_alone(study_in):
    text = study_in(PLANTED)("run", "--variant", "cpu_numpy_raises", status=1).stdout
    assert "failed, it raised ZeroDivisionError: division by zero\n    Traceback" in text
    assert text.count('  File "') == 1
    assert "return x * (1 / 0)" in text
