"""scripts/slurm, against an sbatch that runs each job at once."""

import csv
import json
import os
import subprocess
import sys

import pytest

SBATCH = f"""#!{sys.executable}
import json, os, subprocess, sys
words = sys.argv[1:]
script = next(i for i, word in enumerate(words) if word.endswith("/slurm"))
with open("submitted", "a") as log:
    print(json.dumps(words[:script]), file=log)
options = dict(word.split("=", 1) for word in words[:script] if "=" in word)
first, _, last = options.get("--array", "0").partition("-")
for task in range(int(first), int(last or first) + 1):
    if str(task) == os.environ.get("LOST_TASK"):
        continue
    with open(options["--output"].replace("%a", str(task)), "w") as log:
        env = dict(os.environ, SLURM_ARRAY_TASK_ID=str(task))
        subprocess.run(words[script:], env=env, stdout=log, stderr=log)
print("41;cluster")
"""
RUN = ["--", "weigh", "--case", "*", "--variant", "honest"]


@pytest.fixture
def slurm(planted, root, tmp_path):
    sbatch = tmp_path / "sbatch"
    sbatch.write_text(SBATCH)
    sbatch.chmod(0o755)

    def submit(*arguments, status=0, **env):
        command = [root / "scripts/slurm", "--program", planted.path, "--out", "a run", *arguments]
        outer = {key: value for key, value in os.environ.items() if not key.startswith("SLURM_")}
        env = {**outer, "PATH": f"{tmp_path}:{os.environ['PATH']}", **env}
        done = subprocess.run(
            command, cwd=tmp_path, env=env, capture_output=True, text=True, check=False
        )
        assert done.returncode == status, done.stderr
        return done.stderr

    return submit


def cases_in(folder):
    return [row["case"] for row in csv.DictReader((folder / "tables.csv").read_text().splitlines())]


def test_a_lost_shard_is_named_and_can_be_run_again(slurm, tmp_path):
    folder = tmp_path / "a run"
    slurm("--shards", "3", *RUN, LOST_TASK="2")
    assert cases_in(folder) == ["small", "large"]
    assert "Shard 2 of 3 is missing" in (folder / "tables.md").read_text()

    assert "exists already" in slurm("--shards", "3", *RUN, status=2)
    slurm("--shards=3", "--array=2", *RUN)
    assert cases_in(folder) == ["small", "from_host", "large"]
    assert "missing" not in (folder / "report.log").read_text()


def test_only_the_shards_ask_for_cards(slurm, tmp_path):
    slurm("--shards", "1", "-p", "long", "--gpus=h100:1", *RUN, "--quick")
    shards, report = map(json.loads, (tmp_path / "submitted").read_text().splitlines())
    assert {"-p", "long", "--gpus", "h100:1", "--array=1-1"} <= set(shards)
    assert "--gres=gpu:1" not in shards
    assert {"-p", "long", "--dependency=afterany:41"} <= set(report) and "--gpus" not in report


def test_a_job_whose_card_does_not_work_times_nothing(slurm, tmp_path):
    slurm("--shards", "1", *RUN, SLURM_JOB_GPUS="0", CUDA_VISIBLE_DEVICES="999")
    assert "--device 0 cannot be used" in (tmp_path / "a run/shard-1.log").read_text()
    assert "no shard has left results" in (tmp_path / "a run/report.log").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "--shards and --out are needed"),
        ("--shards", "needs a value"),
        ("--shards 0", "a number from 1"),
        ("--shards 2 --program absent", "absent is not a program"),
        ("--shards 2 -- weigh --case huge", "no case 'huge'"),
    ],
)
def test_a_mistake_submits_nothing(slurm, tmp_path, arguments, message):
    assert message in slurm(*arguments.split(), status=2)
    assert not (tmp_path / "submitted").exists() and not (tmp_path / "a run").exists()
