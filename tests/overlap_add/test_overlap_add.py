import json
import re

import numpy as np
import pytest

GPU = pytest.mark.gpu
VARIANTS = ["cpu_serial", "cpu_threads", pytest.param("best", marks=GPU)]
FAST = ["cpu_threads", pytest.param("best", marks=GPU)]


def noise(seed, *shape):
    return (
        np.random.default_rng(seed)
        .standard_normal((*shape, 2), np.float32)
        .view(np.complex64)[..., 0]
    )


def interpolated(taps, samples, hop):
    """As scipy.signal.upfirdn(taps, samples, up=hop)."""
    spaced = np.zeros(hop * (len(samples) - 1) + 1, complex)
    spaced[::hop] = samples
    return np.convolve(spaced, taps.astype(complex))


def assert_close(x, expected):
    assert (x.dtype, x.shape) == (np.complex64, np.shape(expected))
    assert np.abs(x - expected).max() <= 1e-5 * np.abs(expected).max()


def settings(**values):
    return [f"--set={name}={value}" for name, value in values.items()]


@pytest.fixture
def solve(ladder, tmp_path):
    def run(y, z, variant="cpu_threads", **values):
        np.save(tmp_path / "y.npy", y)
        if not isinstance(z, str):
            np.save(tmp_path / "z.npy", z)
            z = "z.npy"
        inputs = ["--in", "y=y.npy", "--in", f"z={z}", "--variant", variant]
        ladder("solve", "overlap_add", *inputs, *settings(**values), "--out", "x.npy")
        return np.load(tmp_path / "x.npy")

    return run


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_hop_longer_than_the_filter_leaves_zeros(solve, variant):
    np.testing.assert_array_equal(
        solve([1, 2, 3], [1, 1j], variant), [[1, 2, 3, 0, 0, 0, 0, 0, 1j, 2j, 3j]]
    )


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize(("hop", "z_step"), [(1, 1), (8, 8), (5, 2**52)])
def test_it_is_a_sum_of_interpolating_filters(solve, variant, hop, z_step):
    y, z = noise(1, 2, 3, 41, 4), noise(2, 2, 75, 4)
    expected = [
        sum(interpolated(y[a, c, :, b], z[a, ::z_step, b], hop) for a, b in np.ndindex(2, 4))
        for c in range(3)
    ]
    assert_close(solve(y, z, variant, hop=hop, z_step=z_step), expected)


@pytest.mark.parametrize("variant", FAST)
@pytest.mark.parametrize(
    ("name", "taps"), [("a.cf32", np.hanning(493)), ("b.COMPLEX", noise(3, 1500))]
)
def test_raw_recordings_with_real_or_complex_taps(solve, tmp_path, variant, name, taps):
    samples = noise(4, 9000)
    samples.astype("<c8").tofile(tmp_path / name)
    assert_close(solve(taps, name, variant), [interpolated(taps, samples, 8)])


@pytest.mark.parametrize("variant", FAST)
@pytest.mark.parametrize("taps", [30_000, 40_000])
def test_rounding_does_not_pile_up_in_a_long_moving_average(solve, variant, taps):
    x = solve(np.full(taps, 0.1, np.float32), np.ones(taps), variant, hop=1)
    assert_close(x, [0.1 * (taps - np.abs(np.arange(1 - taps, taps)))])


@pytest.mark.parametrize(
    ("y", "z", "message"),
    [
        ([1, np.nan], [1], "y[0, 0, 1, 0] is nan"),
        ([1], [1, 2, complex(0, np.inf)], "z[0, 2, 0] is 0+infi"),
        ([1e20], [1e20], "may overflow float32"),
        ([1e-20], [1e-20], "may underflow float32"),
        (np.ones((1, 2, 3, 4)), np.ones((1, 5, 3)), "here [1, 5, 4]"),
        (np.ones((2, 3)), [1], "must be [A, C, E, B]"),
        ([], [1], "y.npy"),
        ([1], [], "z.npy"),
    ],
)
def test_bad_arrays_are_refused(ladder, tmp_path, y, z, message):
    np.save(tmp_path / "y.npy", y)
    np.save(tmp_path / "z.npy", z)
    assert message in ladder.refuses(
        "solve", "overlap_add", "--in", "y=y.npy", "--in", "z=z.npy", "--out", "x.npy"
    )


@pytest.mark.parametrize("size", [0, 20])
def test_a_truncated_recording_is_refused(ladder, tmp_path, size):
    np.save(tmp_path / "y.npy", [1])
    (tmp_path / "z.cf32").write_bytes(bytes(size))
    message = ladder.refuses(
        "solve", "overlap_add", "--in", "y=y.npy", "--in", "z=z.cf32", "--out", "x.npy"
    )
    assert f"z.cf32: it has {size} bytes" in message


@pytest.mark.parametrize(
    ("setting", "message"), [("hop=0", "hop"), ("z_step=0", "z_step"), (f"hop={2**52}", "hop")]
)
def test_bad_steps_are_refused(ladder, setting, message):
    assert message in ladder.refuses("check", "overlap_add", "--case", "post", "--set", setting)


def test_every_variant_passes_on_awkward_shapes(ladder):
    assert "cpu_threads" in ladder("check", "overlap_add").stdout


@pytest.mark.parametrize(
    "shape",
    [
        pytest.param(settings(C=65_537, B=1, E=5, R=3, hop=2, z_step=1), id="many_channels"),
        # Several tiles for each resident block, filters in parts, and enough work for the oracle.
        pytest.param(settings(A=2, B=5, C=41, E=700, R=5003, hop=5, z_step=2), id="many_tiles"),
        pytest.param(settings(B=3, C=3, E=50, R=300_007, hop=3, z_step=1), id="long_signal"),
    ],
)
def test_shapes_too_large_for_a_launch_per_pass(ladder, shape):
    listing = json.loads(ladder("list", "overlap_add", "--json").stdout)["problems"][0]
    names = {variant["name"] for variant in listing["variants"]} - {
        "cpu_serial",
        "naive",
        "graph",
        "kernel_loop",
    }
    variants = [f"--variant={name}" for name in names]
    assert (
        "cpu_threads" in ladder("check", "overlap_add", "--case", "post", *shape, *variants).stdout
    )


def assert_passes(ladder, variant, **values):
    """A variant that skips the shape has not passed."""
    selectors = ["--case", "post", "--variant", variant, *settings(z_step=1, **values)]
    table = ladder("check", "overlap_add", *selectors).stdout
    if "too little shared memory" in table:
        pytest.skip("the card has too little shared memory")
    assert re.search(rf"{variant} +[1-9].* ok", table), table


@GPU
@pytest.mark.parametrize(
    ("channels", "frames", "slices"),
    [(1, 1, 32), (1, 4, 2), (1, 8, 1), (2, 8, 4), (3, 4, 16), (4, 4, 8)],
)
def test_every_patch_with_ragged_channels_phases_and_sources(ladder, channels, frames, slices):
    knobs = {"channels": channels, "frames": frames, "slices": slices}
    assert_passes(ladder, "fitted_tile", A=5, B=7, C=5, E=250, R=301, hop=37, **knobs)


@GPU
@pytest.mark.parametrize(
    ("segment", "tile"), [(256, 2), (512, 8), (1024, 1), (2048, 4), (4096, 8), (16384, 1)]
)
def test_every_segment_length_with_a_filter_in_parts(ladder, segment, tile):
    shape = {"B": 3, "C": 3, "E": 2 * segment, "R": segment + 7, "hop": 3}
    assert_passes(ladder, "long_segments", **shape, segment=segment, tile=tile)


@GPU
def test_a_signal_longer_than_a_chunk(ladder):
    assert_passes(ladder, "long_segments", B=7, C=1, E=140, R=500_009, hop=1, segment=256, tile=1)


@GPU
def test_more_blocks_than_a_grid_holds_are_refused(ladder, tmp_path):
    np.save(tmp_path / "ones.npy", np.ones(1 << 20, np.complex64))
    inputs = ["--in", "y=ones.npy", "--in", "z=ones.npy", "--variant", "atomics"]
    message = ladder.refuses("solve", "overlap_add", *inputs, "--out", "x.npy")
    assert "a grid holds 2^31 - 1" in message


@GPU
@pytest.mark.parametrize(
    "names",
    [
        ("naive", "graph"),
        ("kernel_loop", "atomics", "gather"),
        ("shared_tile", "register_tile", "warp_reduction"),
        ("fused_fft", "kept_spectra"),
        ("shared_spectra", "resident_filters"),
        ("fitted_tile",),
        ("long_segments",),
    ],
    ids="+".join,
)
def test_every_step_is_clean_under_the_sanitizer(ladder, names):
    variants = [f"--variant={name}" for name in names]
    assert names[0] in ladder("check", "overlap_add", "--sanitize", *variants).stdout


@GPU
def test_the_forums_two_block_race_is_rejected(planted):
    selectors = ["--case", "post", "--variant", "kernel_loop", "--variant", "bad_two_blocks"]
    rows = planted.rows("overlap_add", *selectors, status=1)
    assert rows["overlap_add/kernel_loop/post"]["status"] == "ok"
    assert rows["overlap_add/bad_two_blocks/post"]["status"] == "wrong"


def test_radio_files_go_in_and_out(ladder, tmp_path):
    taps, samples = np.array([0.25, 0.5, 0.25]), noise(1, 9)
    np.savetxt(tmp_path / "h.txt", taps)
    samples.tofile(tmp_path / "z.cfile")
    ladder("solve", "overlap_add", "--in=y=h.txt", "--in=z=z.cfile", "--set=hop=2", "--out=x.cf32")
    assert_close(np.fromfile(tmp_path / "x.cf32", np.complex64), interpolated(taps, samples, 2))


@pytest.mark.parametrize(("name", "said"), [("z.sigmf-data", "SigMF"), ("z.cs16", "16-bit")])
def test_other_recordings_are_named(ladder, tmp_path, name, said):
    np.save(tmp_path / "y.npy", [1.0])
    (tmp_path / name).write_bytes(bytes(8))
    command = ["solve", "overlap_add", "--in=y=y.npy", f"--in=z={name}", "--out=x.npy"]
    assert said in ladder.refuses(*command)


def test_a_signal_in_the_stop_band_is_checked_by_its_terms(ladder, tmp_path):
    taps = (np.sinc(np.arange(-40, 41) / 4) * np.hamming(81)).astype(np.float32)
    tone = (np.exp(2j * np.arange(2000)) * np.hanning(2000)).astype(np.complex64)
    right = np.convolve(taps.astype(float), tone.astype(complex))[None]
    assert abs(right).max() < 1e-2
    np.save(tmp_path / "y.npy", taps)
    np.save(tmp_path / "z.npy", tone)
    command = ["check", "overlap_add", "--in=y=y.npy", "--in=z=z.npy", "--set=hop=1"]
    ladder(*command)
    for error, status in [(1e-6, 0), (1e-4, 1)]:
        np.save(tmp_path / "x.npy", right + error)
        ladder(*command, "--output=x=x.npy", status=status)
