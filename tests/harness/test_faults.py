"""Every planted fault is caught, and takes no other row down with it."""

import pytest

CPU_FAULTS = {
    "bad_once": ("wrong", "y[0]"),
    "bad_write_after": ("wrong", "out of bounds, after output 'y'"),
    "bad_write_before": ("wrong", "out of bounds, before output 'ends'"),
    "bad_change_input": ("wrong", "changed input 'x'"),
    "bad_last_output": ("wrong", "ends[1]"),
    "bad_nan": ("wrong", "y[500] is nan"),
    "bad_unwritten": ("wrong", "nan"),
    "bad_cache": ("wrong", "on new inputs"),
    "bad_when_timed": ("wrong", "in a timed launch"),
    "bad_crash": ("failed", "Segmentation fault"),
    "bad_exit": ("failed", "ended the process"),
    "bad_throw": ("failed", "something gave way"),
    "bad_hang": ("failed", "did not return within"),
}
GPU_FAULTS = {
    "gpu_bad_write_after": ("wrong", "out of bounds, after output 'y'"),
    "gpu_bad_change_input": ("wrong", "changed input 'x'"),
    "gpu_bad_address": ("failed", "illegal memory access"),
    "gpu_bad_hang": ("failed", "did not return within"),
    "gpu_bad_launch": ("failed", "invalid"),
    "gpu_bad_claims_done": ("wrong", "nan"),
    "gpu_bad_cache": ("wrong", "on new inputs"),
}


@pytest.mark.parametrize(
    ("prefix", "faults"),
    [("", CPU_FAULTS), pytest.param("gpu_", GPU_FAULTS, marks=pytest.mark.gpu)],
)
def test_faults_are_caught_and_the_other_rows_stand(planted, prefix, faults):
    selectors = ["--variant", f"{prefix}bad_*", "--variant", f"{prefix}honest"]
    rows = planted.rows("weigh", "--quick", "--budget", "0.05", *selectors, status=1)
    assert rows.pop(f"weigh/{prefix}honest/small")["wall_us"]["median"] > 0
    assert {row["variant"] for row in rows.values()} == set(faults)
    for row in rows.values():
        status, reason = faults[row["variant"]]
        assert row["status"] == status, row
        assert reason in row["reason"], row
        assert not {"wall_us", "total_us", "device_us", "real_time"} & set(row)


def test_check_names_the_shape_that_failed(planted):
    selectors = ["--variant", "honest", "--variant", "bad_crash", "--variant", "bad_unwritten"]
    lines = planted("check", "weigh", *selectors, status=1).stdout.splitlines()
    verdicts = {line.split()[0]: line for line in lines if line}
    assert verdicts["honest"].endswith("ok")
    assert int(verdicts["honest"].split()[1]) > 20
    assert "failed on small" in verdicts["bad_crash"]
    assert "wrong on small" in verdicts["bad_unwritten"]


def test_a_demonstration_is_timed_with_its_error_but_has_no_speedup(planted):
    row = planted.rows("weigh", "--quick", "--variant", "honest", "--variant", "sloppy")[
        "weigh/sloppy/small"
    ]
    assert (row["status"], row["role"]) == ("ok", "demonstration")
    assert row["error"] > row["tolerance"]
    line = next(
        line
        for line in planted("report", "run.json").stdout.splitlines()
        if line.startswith("sloppy")
    )
    assert "±" in line and "×" not in line
    assert "sloppy" in planted.refuses("report", "run.json", "--baseline", "sloppy")


def test_an_oracle_is_audited(planted):
    selectors = ["weigh", "--quick", "--variant", "honest", "--set"]
    assert planted.rows(*selectors, "oracle=right")["weigh/honest/small"]["status"] == "ok"
    row = planted.rows(*selectors, "oracle=wrong", status=1)["weigh/honest/small"]
    assert "oracle disagrees" in row["reason"]


@pytest.mark.gpu
def test_the_sanitizer_finds_what_leaves_no_trace(planted):
    selectors = ["weigh", "--case", "small", "--variant", "gpu_unsafe_*"]
    planted("check", *selectors)
    lines = planted("check", *selectors, "--sanitize", status=1).stdout.splitlines()
    verdicts = {line.split()[0]: line for line in lines if line}
    assert verdicts["gpu_unsafe_read"].endswith("failed under memcheck")
    assert verdicts["gpu_unsafe_race"].endswith("failed under racecheck")


@pytest.mark.gpu
def test_gpu_rows_record_what_ran(planted):
    names = ["honest", "waiting", "graph", "own_copies", "greedy"]
    selectors = [word for name in names for word in ("--variant", f"gpu_{name}")]
    rows = planted.rows("weigh", "--quick", *selectors)
    honest, waiting, graph, own_copies, greedy = (rows[f"weigh/gpu_{name}/small"] for name in names)
    assert (honest["launches"], honest["device_timer"]) == (1, "cupti")
    assert honest["kernels"][0]["name"] == "compute" and honest["kernels"][0]["registers"] > 0
    assert waiting["status"] == "ok"
    assert [part["kind"] for part in graph["kernels"]] == ["memset", "kernel"]
    assert [part["name"] for part in own_copies["kernels"]] == ["upload", "download"]
    assert own_copies["total_us"] == own_copies["wall_us"]
    assert greedy["status"] == "skipped" and "out of device memory" in greedy["reason"]


@pytest.mark.gpu
def test_a_very_slow_row_has_every_clock_and_is_still_checked_on_new_inputs(planted):
    rows = planted.rows("weigh", "--quick", "--variant", "gpu_slow*", status=1)
    slow = rows["weigh/gpu_slow/small"]
    assert [slow[clock]["samples"] for clock in ("wall_us", "total_us", "device_us")] == [3, 3, 3]
    assert min(slow["total_us"]["median"], slow["wall_us"]["median"]) >= 260_000
    assert slow["launches"] == 1
    assert rows["weigh/gpu_slow_cache/small"]["status"] == "wrong"
