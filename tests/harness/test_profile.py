"""Counters join only their own row, and `profile` and --sustained say what they should."""

import json
import shutil

import pytest

needs_cuobjdump = pytest.mark.skipif(not shutil.which("cuobjdump"), reason="no cuobjdump")


@pytest.fixture
def joined(axpy, tmp_path):
    """The counters' table, for counters that are a timed row's but for some changes."""
    row = axpy.rows("--quick", "--variant", "reference")["axpy/reference/small"]
    run = json.loads((tmp_path / "run.json").read_text())
    row["knobs"] = {"TM": 4, "WNITER": 2}
    (tmp_path / "run.json").write_text(json.dumps({**run, "benchmarks": [row]}))
    own = {key: row[key] for key in ("problem", "case", "variant", "digest", "code", "knobs")}
    own |= {"kernels": 1, "partial": False, "minimum_bytes": 1, "instructions": 77}

    def table(context=(), **changes):
        counters = {key: value for key, value in (own | changes).items() if value is not None}
        profiled = {"context": run["context"] | dict(context), "benchmarks": []}
        (tmp_path / "counters.json").write_text(json.dumps(profiled | {"counters": [counters]}))
        return axpy(
            "report", "run.json", "counters.json", "--layout", "counters", "--no-methods"
        ).stdout

    return table


def test_counters_stand_beside_the_time_of_their_own_row(joined):
    assert "wall µs" in joined()


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"knobs": {"TM": 4, "WNITER": 1}}, "other knobs"),
        ({"code": "0"}, "other code"),
        ({"digest": "0"}, "other inputs"),
        ({"context": {"cache": "warm"}}, "another cache mode"),
        ({"context": {"flags": "-G"}}, "other flags"),
        ({"context": {"gpu": "Another"}}, "another card"),
        ({"code": None, "knobs": None}, "may differ"),
    ],
)
def test_and_beside_no_other(joined, changes, reason):
    table = joined(**changes)
    assert "µs" not in table and "77" in table and reason in table


def test_a_run_holds_the_sources_that_were_built(ladder, root, tmp_path):
    rows = ladder.rows("peak", "--case", "post", "--variant", "cpu_*")
    texts = {
        file["path"]: file["text"]
        for file in json.loads((tmp_path / "run.json").read_text())["sources"]
    }
    own = rows["peak/cpu_threads/post"]["sources"]
    assert own[0] == "variants/peak/01_cpu_threads.cpp"
    assert "problems/peak/peak.hpp" in own
    assert all(texts[path] == (root / path).read_text() for path in own)
    assert len({row["code"] for row in rows.values()}) == 2
    ladder.rows("peak", "--case", "post", "--variant", "cpu_serial", "--no-sources")
    assert "sources" not in json.loads((tmp_path / "run.json").read_text())


@needs_cuobjdump
def test_compiled_code_needs_no_gpu(axpy, example):
    if "wide" not in axpy("list").stdout:
        pytest.skip("no nvcc")
    wide = axpy("profile", "axpy", "--tool", "sass", "--variant", "wide").stdout.splitlines()[-1]
    assert wide.split()[:3] == ["wide", "four_each", "one_each"] and "(+" in wide
    options = ["--tool=sass", "--variant=register_tiles", "--sweep=rows=8:64"]
    table = example("gemm")("profile", "gemm", *options).stdout.splitlines()
    assert "spill bytes" in table[2]
    assert ", 8, 8, 8," in table[4] and ", 8, 64, 8," in table[5]


@pytest.mark.gpu
def test_each_setting_keeps_its_own_report_and_counters(axpy, tmp_path):
    axpy("profile", "axpy", "--variant", "wide", "--sweep", "block=64:512")
    axpy("profile", "axpy", "--variant", "naive", "--metric", "launch__thread_count")
    assert len(list(tmp_path.glob("profiles/*.ncu-rep"))) == 3
    counters = json.loads((tmp_path / "profiles/axpy.small.counters.json").read_text())["counters"]
    assert [each["longest"]["figures"]["threads"] for each in counters] == [64, 512, 256]
    assert counters[-1]["metrics"] == {"launch__thread_count": 65536}
    axpy.rows("--quick", "--variant", "wide", "--set", "block=64")
    report = axpy("report", "run.json", "profiles/axpy.small.counters.json").stdout
    assert "* wide/block=512: profiled with other knobs" in report


@pytest.mark.gpu
def test_sustained_load_gives_figures_or_the_reason(example):
    layernorm = example("layernorm")
    (row,) = layernorm.rows(
        "--quick", "--variant=packed", "--set=type=float32", "--sustained"
    ).values()
    if "shared" in row.get("sustained_remark", ""):
        assert "sustained_us" not in row and "energy_j" not in row
    else:
        watts, seconds = row["power_w"]["median"], row["sustained_us"]["median"] / 1e6
        assert row["energy_j"]["median"] == pytest.approx(watts * seconds)
    assert "cache is warm" in layernorm("report", "run.json", "--layout", "sustained").stdout
    assert sum(part["us"] for part in row["kernels"]) == pytest.approx(row["device_us"]["median"])
