import csv

import numpy as np
import pytest

NAN, INF = np.nan, np.inf
# Under `solve`, `best` stays on the CPU.
ON_GPU = [pytest.param(name, marks=pytest.mark.gpu) for name in ("best", "lane_groups")]
VARIANTS = ["cpu_serial", "cpu_threads", *ON_GPU]

# A plane, then x, y, the maximum and the flags.
KNOWN = [
    ([[0, 0, 0, 0], [9, 4, 0, 0], [0, 0, 0, 0]], [0, 1, 9, 1]),
    ([[0, 0, 0, 0], [1, 5, 5, 1], [0, 0, 0, 0]], [1.5, 1, 5, 0]),
    ([[0, 1, 0, 0], [2, 4, 0, 0], [0, 3, 0, 0]], [1 - 1 / 6, 1.25, 4, 0]),
    ([[0, 0, 0, 0], [0, 7, NAN, 0], [0, 0, 0, 0]], [1, 1, 7, 2]),
    ([[0, 0, 0, 0], [0, INF, 0, 0], [0, 0, 0, 0]], [1, 1, INF, 2]),
    ([[0, 7, NAN, 0], [0, 0, 0, 7], [0, 0, 0, 0]], [1, 0, 7, 3]),
    ([[0, 0, 0, 0], [-3e38, 3e38, 0, 0], [0, 0, 0, 0]], [1 + 1 / 6, 1, 3e38, 0]),
    (np.full((3, 4), -INF), [0, 0, -INF, 1]),
    ([[NAN] * 4, [NAN, NAN, -INF, NAN], [NAN] * 4], [2, 1, -INF, 2]),
    (np.full((3, 4), NAN), [NAN, NAN, NAN, 4]),
]


@pytest.fixture
def solve(ladder, tmp_path):
    def run(planes, *options, index=None):
        np.save(tmp_path / "planes.npy", np.asarray(planes, np.float32))
        if index is not None:
            np.save(tmp_path / "index.npy", index)
            options = (*options, "--in", "index=index.npy")
        ladder("solve", "peak", "--in", "planes=planes.npy", "--out", "peaks.npy", *options)
        return np.load(tmp_path / "peaks.npy")

    return run


@pytest.mark.parametrize("variant", VARIANTS)
def test_known_planes(solve, variant):
    peaks = solve([plane for plane, _ in KNOWN], "--variant", variant)
    np.testing.assert_allclose(peaks, [peak for _, peak in KNOWN], rtol=1e-6)


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_gaussian_fit_is_exact_on_gaussians_however_broad(solve, variant):
    y, x = np.mgrid[:21, :17]
    planes = [np.exp(-((x - 7.3) ** 2 + (y - 11.8) ** 2) / (2 * width**2)) for width in (1, 5, 40)]
    peaks = solve(planes, "--variant", variant, "--set", "fit=gaussian")
    np.testing.assert_allclose(peaks[:, :2], [[7.3, 11.8]] * 3, atol=1e-3)


def test_smallest_inputs(solve):
    np.testing.assert_array_equal(solve([[[5]]]), [[0, 0, 5, 1]])
    assert solve(np.zeros((0, 4, 4))).shape == (0, 4)


def test_a_given_index_is_fitted_where_it_points(solve):
    plane = [[0, 1, 0, 9], [2, 4, 0, 0], [0, 3, 0, 0]]
    peaks = solve([plane, plane, np.full((3, 4), NAN)], index=np.array([5, 6, 5], np.uint8))
    np.testing.assert_allclose(
        peaks, [[5 / 6, 1.25, 4, 0], [2, 1, 0, 2], [NAN, NAN, NAN, 4]], rtol=1e-6
    )


@pytest.mark.parametrize(
    ("index", "message"),
    [
        ([0, 12], "index[1] is 12"),
        ([-1, 0], "index[0] is -1"),
        ([0.5, 0], "0.5"),
        ([0], "here [2]"),
    ],
)
def test_a_bad_index_is_refused(ladder, tmp_path, index, message):
    np.save(tmp_path / "planes.npy", np.ones((2, 3, 4)))
    np.save(tmp_path / "index.npy", index)
    inputs = ["--in", "planes=planes.npy", "--in", "index=index.npy"]
    assert message in ladder.refuses("solve", "peak", *inputs, "--out", "peaks.npy")
    assert not (tmp_path / "peaks.npy").exists()


def test_csv_holds_the_same_numbers(solve, tmp_path):
    peaks = solve(np.random.default_rng(1).random((20, 9, 7)), "--out", "peaks=Peaks.CSV")
    header, *rows = csv.reader((tmp_path / "Peaks.CSV").read_text().splitlines())
    assert header == ["x", "y", "maximum", "flags"]
    np.testing.assert_array_equal(np.array(rows, np.float32), peaks)


def test_every_variant_passes_on_awkward_shapes(ladder):
    assert "cpu_threads" in ladder("check", "peak").stdout


@pytest.mark.gpu
def test_every_variant_is_clean_under_the_sanitizer(ladder):
    assert "split_planes" in ladder("check", "peak", "--sanitize").stdout


@pytest.mark.parametrize("prefix", ["", pytest.param("gpu_", marks=pytest.mark.gpu)])
def test_the_forums_faults_are_rejected(planted, prefix):
    selectors = ["--case", "given", "--variant", f"{prefix}bad_*", "--variant", "cpu_serial"]
    rows = planted.rows("peak", *selectors, status=1)
    assert [row["status"] for row in rows.values()] == ["ok", "wrong", "wrong", "wrong"]
    assert "out of bounds" in rows[f"peak/{prefix}bad_no_thread_bound/given"]["reason"]


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_gaussian_fit_that_falls_back_is_flagged(solve, variant):
    planes = [[[0, 1, 0], [2, 4, left], [0, 1, 0]] for left in (2, -1)]
    peaks = solve(planes, "--set", "fit=gaussian", "--variant", variant)
    np.testing.assert_allclose(peaks, [[1, 1, 4, 0], [1 - 3 / 14, 1, 4, 16]], atol=1e-6)


def test_one_plane_may_come_straight_from_an_inverse_fft(ladder, tmp_path):
    plane, peak = KNOWN[2]
    command = ["solve", "peak", "--in", "planes=plane.npy", "--out", "peaks.npy"]
    np.save(tmp_path / "plane.npy", np.add(plane, 1e-16j))
    assert "from cpu_threads" in ladder(*command).stdout
    np.testing.assert_allclose(np.load(tmp_path / "peaks.npy"), [peak], atol=1e-6)
    np.save(tmp_path / "plane.npy", np.add(plane, 0.1j))
    assert "real part or its modulus" in ladder.refuses(*command)


def test_an_image_is_named_as_such(ladder, tmp_path):
    (tmp_path / "a.TIF").write_bytes(b"II*")
    assert "an image" in ladder.refuses("solve", "peak", "--in", "planes=a.TIF", "--out", "p.npy")
