"""Results files of the kinds that fuzzing turned up."""

import json
from pathlib import Path

import pytest

RECORDED = Path(__file__).parent.parent / "data" / "schema1.json"


@pytest.mark.parametrize(
    ("threads", "message"),
    [
        (2.2e73, "is out of range"),
        (2**40, "is out of range"),
        (2**64 - 1, "is out of range"),
        (1.5, "must be a whole number"),
    ],
)
def test_a_count_must_fit_its_field(ladder, tmp_path, threads, message):
    run = json.loads(RECORDED.read_text())
    run["context"]["threads"] = threads
    (tmp_path / "run.json").write_text(json.dumps(run))
    assert f"'threads' {message}" in ladder.refuses("report", "run.json")


def test_deep_nesting_does_not_overflow_the_stack(ladder, tmp_path):
    lists = "[" * 10**6 + "]" * 10**6
    (tmp_path / "run.json").write_text(f'{{"context":{{"ladder_schema":1}},"benchmarks":{lists}}}')
    assert "nested too deeply" in ladder.refuses("report", "run.json")
