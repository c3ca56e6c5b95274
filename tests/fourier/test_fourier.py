"""The sums themselves, against NumPy."""

import re

import numpy as np
import pytest

VARIANTS = ["cpu_threads", pytest.param("best", marks=pytest.mark.gpu)]


def direct_sum(points, weights, grid, kmin, kstep):
    x, y, z = (
        np.exp(2j * np.pi * np.outer(points[:, a], kmin[a] + kstep[a] * np.arange(grid[a])))
        for a in range(3)
    )
    return np.stack([(y * (weights * plane)[:, None]).T @ x for plane in z.T])


@pytest.fixture
def solve(ladder, tmp_path):
    def run(variant, points, weights=None, **settings):
        np.save(tmp_path / "points.npy", points)
        options = ["--variant", variant, "--in", "points=points.npy", "--out", "sums.npy"]
        if weights is not None:
            np.save(tmp_path / "weights.npy", weights)
            options += ["--in", "weights=weights.npy"]
        for name, value in settings.items():
            options += ["--set", f"{name}={','.join(map(str, np.atleast_1d(value)))}"]
        ladder("solve", "fourier", *options)
        return np.load(tmp_path / "sums.npy")

    return run


@pytest.fixture
def assert_solves(solve):
    """Holds `solve` to the problem's check, with each of `sites` taken `copies` times."""

    def run(variant, sites, weights=None, copies=1, tolerance=1e-4, **window):
        points = np.tile(sites, (copies, 1))
        tiled = None if weights is None else np.tile(weights, copies)
        sums = solve(variant, points, tiled, tolerance=tolerance, **window)
        weights = np.ones(len(sites)) if weights is None else weights
        exact = copies * direct_sum(sites.astype(float), weights, **window)
        error = abs(sums - exact)
        background = copies * np.sum(weights**2)
        assert np.sqrt(np.mean(error**2 / (abs(exact) ** 2 + background))) <= tolerance
        assert error.max() <= 10 * tolerance * copies * np.sum(abs(weights))

    return run


@pytest.mark.parametrize("variant", ["cpu_serial", *VARIANTS])
def test_phases_far_from_the_origin(solve, variant):
    sums = solve(variant, np.float32([[65536.25, 0, 0]]), grid=1, kmin=5)
    np.testing.assert_allclose(sums, [[[1j]]], atol=1e-4)


@pytest.mark.parametrize("variant", VARIANTS)
def test_no_atoms_and_no_weight_give_exact_zeros(solve, variant):
    for sums in (
        solve(variant, np.zeros((0, 3)), grid=(4, 3, 2)),
        solve(variant, np.ones((9, 3)), np.zeros(9), grid=(4, 3, 2)),
    ):
        assert sums.dtype == np.complex64
        np.testing.assert_array_equal(sums, np.zeros((2, 3, 4)))


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize(
    ("tolerance", "scale"), [(1e-2, 1e13), (1e-4, 1e-13), (1e-5, 1), (1e-6, 1), (1e-7, 1)]
)
def test_any_window_weights_and_tolerance(assert_solves, variant, tolerance, scale):
    random = np.random.default_rng(1)
    points, weights = random.uniform(-300, 900, (3000, 3)), scale * random.normal(size=3000)
    window = {"grid": (33, 20, 47), "kmin": (7.3, -0.2, -40), "kstep": (0.01, -0.13, 0.5)}
    assert_solves(variant, points, weights, tolerance=tolerance, **window)


# The ghost of a strong peak grows with the root of the number of atoms, so these take many.
STRONG_PEAKS = {
    "one spot": (np.full((1, 3), 0.3), 400_000),
    "a perfect crystal": (np.array([[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]]) / 2, 100_000),
    "planes with a peak just outside the window": (
        np.stack([np.arange(41) / 41, np.zeros(41), np.zeros(41)], 1),
        10_000,
    ),
    "a tight cluster": (np.random.default_rng(2).normal(0, 0.02, (4000, 3)), 1),
    "a loose cluster": (np.random.default_rng(3).normal(0, 0.12, (20_000, 3)), 1),
}
PEAKS_WINDOW = {"grid": (48, 40, 36), "kmin": (-24, -20, -18), "kstep": (1, 1, 1)}


@pytest.mark.parametrize("variant", [*VARIANTS, pytest.param("by_degrees", marks=pytest.mark.gpu)])
@pytest.mark.parametrize("name", STRONG_PEAKS)
def test_strong_peaks_leave_no_ghosts(assert_solves, variant, name):
    sites, copies = STRONG_PEAKS[name]
    assert_solves(variant, sites, copies=copies, **PEAKS_WINDOW)


@pytest.mark.gpu
@pytest.mark.parametrize(("copies", "tolerance"), [(1, 1e-6), (4, 2e-6), (60, 1e-5), (3000, 1e-4)])
def test_precise_terms_hold_for_coinciding_atoms(assert_solves, copies, tolerance):
    sites = np.random.default_rng(5).uniform(0, 1, (300, 3))
    assert_solves("by_degrees", sites, copies=copies, tolerance=tolerance, **PEAKS_WINDOW)


@pytest.mark.gpu
@pytest.mark.parametrize("name", ["one spot", "planes with a peak just outside the window"])
def test_strong_peaks_leave_no_ghosts_along_one_axis(assert_solves, name):
    sites, _ = STRONG_PEAKS[name]
    assert_solves("one_axis", sites, copies=30_000 // len(sites), **PEAKS_WINDOW)


@pytest.mark.parametrize(
    "variant",
    [
        "cpu_threads",
        *(pytest.param(name, marks=pytest.mark.gpu) for name in ("sorted_double", "one_axis")),
    ],
)
def test_atoms_within_rounding_of_a_node(assert_solves, variant):
    # 0.02 is not a binary fraction, so these miss the nodes of the usual fine grids by a last bit.
    places = np.arange(-1200, 1200) / 8
    points = np.stack([places, np.roll(places, 701), np.roll(places, 1303)], 1)
    window = {"grid": (50, 25, 100), "kmin": (0.1, 0.2, -0.3), "kstep": (0.02, 0.02, 0.02)}
    assert_solves(variant, points, np.random.default_rng(4).normal(size=len(places)), **window)


@pytest.mark.gpu
@pytest.mark.parametrize("grid", ["1501,9,11", "13,811,7", "10,6,2999", "701,603,2"])
def test_long_axes_are_transformed_in_parts(ladder, grid):
    options = ["--variant", "pruned_fft", "--variant", "one_axis", "--set", f"grid={grid}"]
    table = ladder("check", "fourier", "--case", "post", *options).stdout
    assert re.findall(r"^\w+ .*?  (ok|wrong|skipped)\b", table, re.MULTILINE) == ["ok", "ok"]


@pytest.mark.gpu
def test_many_weighted_atoms_agree_with_the_oracle(ladder):
    settings = ["n=1234567", "grid=90,75,111", "weighting=mixed", "precision=float64"]
    options = [word for setting in settings for word in ("--set", setting)]
    assert (
        "ok" in ladder("check", "fourier", "--case", "dense", "--variant", "best", *options).stdout
    )


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("side", [20_000, 1 << 24])
def test_a_grid_too_large_is_refused_with_its_memory(ladder, tmp_path, variant, side):
    np.save(tmp_path / "points.npy", np.ones((1, 3)))
    options = ["--in", "points=points.npy", "--set", f"grid={side}", "--variant", variant]
    message = ladder.refuses("solve", "fourier", *options, "--out", "sums.npy")
    assert "need" in message
    assert "memory" in message


def test_every_variant_passes_on_awkward_shapes(ladder):
    assert "cpu_threads" in ladder("check", "fourier").stdout


@pytest.mark.gpu
@pytest.mark.parametrize(
    ("variant", "n", "grid"), [("*", 130, "17,3,2"), ("chained", 4500, "5,18,7")]
)
def test_variants_are_clean_under_the_sanitizer(ladder, variant, n, grid):
    options = ["--set", "weighting=mixed", "--set", f"n={n}", "--set", f"grid={grid}"]
    table = ladder(
        "check", "fourier", "--sanitize", "--case", "post", "--variant", variant, *options
    )
    assert "chained" in table.stdout


@pytest.mark.parametrize("prefix", ["", pytest.param("gpu_", marks=pytest.mark.gpu)])
def test_the_forums_faults_are_rejected(planted, prefix):
    selectors = ["--variant", f"{prefix}bad_*", "--variant", "cpu_serial"]
    table = planted("check", "fourier", *selectors, "--set", "grid=6,5,4", status=1).stdout
    verdicts = re.findall(r"^\w+ .*?  (ok|wrong)\b", table, re.MULTILINE)
    assert verdicts == ["ok"] + 5 * ["wrong"]
