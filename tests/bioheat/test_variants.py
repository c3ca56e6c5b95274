"""`ladder check` passes every variant, and catches the planted ones."""

import pytest

CHILLED = ["grid=17,15,19", "steps=23", "start=chilled", "media=1"]


def small_with(*settings):
    return ["--case", "small", *(f"--set={setting}" for setting in settings)]


def statuses(rows):
    return {row["variant"]: row["status"] for row in rows.values()}


def test_every_variant_passes_on_awkward_shapes(ladder):
    assert "cpu_threads" in ladder("check", "bioheat").stdout


@pytest.mark.parametrize("grid", ["8,5,3", "19,3,2"])
def test_a_run_of_several_batches_passes(ladder, grid):
    case = small_with(f"grid={grid}", "body=noise", "steps=4811", "dt=0.001")
    assert "cpu_threads" in ladder("check", "bioheat", *case).stdout


@pytest.mark.parametrize(
    "case",
    [
        ("grid=17,15,19", "media=1", "start=chilled", "dt=0.003", "steps=3001"),
        ("grid=70,37,9", "body=head", "steps=1154"),
    ],
    ids=["hottest partway", "fixed air"],
)
def test_long_runs_pass(ladder, case):
    assert "cpu_threads" in ladder("check", "bioheat", *small_with(*case)).stdout


@pytest.mark.parametrize("variant", ["cpu_threads", pytest.param("best", marks=pytest.mark.gpu)])
def test_very_many_tiny_steps_pass(ladder, variant):
    case = small_with("grid=9,4,3", "media=1", "dt=0.002", "steps=300000")
    assert variant in ladder("check", "bioheat", *case, f"--variant={variant}").stdout


@pytest.mark.gpu
@pytest.mark.parametrize("grid", ["5,301,290", "97,89,101"])
@pytest.mark.parametrize("steps", [9, 390])
def test_bricks_of_several_stacks_a_thread_pass(ladder, grid, steps):
    case = small_with(f"grid={grid}", "body=noise", "spacing=1,0.7,1.4", f"steps={steps}")
    assert "best" in ladder("check", "bioheat", *case, "--variant=fitted*", "--variant=best").stdout


@pytest.mark.parametrize("grid", ["20000,20000,1", "268435457,1,1"])
def test_a_plane_over_the_limit_is_refused(ladder, grid):
    assert "268435456" in ladder.refuses("check", "bioheat", *small_with(f"grid={grid}"))


@pytest.mark.parametrize("steps", ["1000000001", "9e15"])
def test_steps_over_the_limit_are_refused(ladder, steps):
    message = ladder.refuses("check", "bioheat", *small_with(f"steps={steps}"))
    assert "'steps' must be at most 1000000000" in message


def test_steps_at_the_limit_are_allowed(ladder, tmp_path):
    ladder("inputs", "bioheat", *small_with("grid=3", "steps=1e9"), "--out", ".")
    assert (tmp_path / "labels.npy").exists()


def test_rows_longer_than_a_cpu_piece_pass(ladder):
    case = small_with("grid=1025,2,3", "body=noise", "steps=4")
    assert "cpu_threads" in ladder("check", "bioheat", *case).stdout


@pytest.mark.gpu
@pytest.mark.parametrize("depth", [1, 2])
def test_every_fusion_depth_passes(ladder, depth):
    assert (
        "fused_steps"
        in ladder("check", "bioheat", "--variant=fused_steps", f"--set=depth={depth}").stdout
    )


@pytest.mark.gpu
@pytest.mark.parametrize("case", [("grid=68,35,9", "steps=5"), ("grid=19,17,10", "steps=4")])
def test_every_variant_is_clean_under_the_sanitizer(ladder, case):
    done = ladder("check", "bioheat", *small_with(*case, "body=noise"), "--sanitize")
    assert "resident_bricks" in done.stdout


@pytest.mark.parametrize("prefix", ["", pytest.param("gpu_", marks=pytest.mark.gpu)])
def test_the_forums_faults_are_rejected(planted, prefix):
    variants = ["--variant=cpu_serial", f"--variant={prefix}bad_*"]
    rows = planted.rows("bioheat", *small_with("grid=128", "steps=3"), *variants, status=1)
    assert list(statuses(rows).values()) == ["ok", "wrong", "wrong"]


def test_one_step_too_few_is_rejected(planted):
    rows = planted.rows("bioheat", "--case=small", "--variant=one_step_short", status=1)
    assert statuses(rows) == {"one_step_short": "wrong"}


def test_hottest_must_be_found_within_a_pass(planted):
    variants = ["--variant=cpu_serial", "--variant=hottest_every_*"]
    rows = planted.rows("bioheat", *small_with(*CHILLED), *variants, status=1)
    assert list(statuses(rows).values()) == ["ok", "wrong", "wrong"]
    assert all("hottest is" in row["reason"] for row in list(rows.values())[1:])


@pytest.mark.gpu
@pytest.mark.parametrize("card", ["sm_89", "sm_75"])
def test_smaller_cards_get_fused_passes(ladder, card):
    case = small_with("grid=200,190,60", "steps=13")
    rows = ladder.rows("bioheat", *case, "--variant=best", "--variant=skip*", "--limit-to", card)
    assert statuses(rows) == {"skip_fixed": "skipped", "best": "ok"}
    assert list(rows.values())[-1]["note"] == "direct_loads"


def test_an_unknown_card_is_refused(ladder):
    assert "sm_75, sm_80" in ladder.refuses("check", "bioheat", "--limit-to", "rtx4090")
