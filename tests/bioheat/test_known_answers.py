"""Answers that do not come from the reference."""

import numpy as np
import pytest

VARIANTS = ["cpu_threads"] + [
    pytest.param(name, marks=pytest.mark.gpu) for name in ("best", "graph")
]
GREY_MATTER = np.ones((3, 4, 5), np.uint8)
GREY_CAPACITY = 1045 * 3696

pytestmark = pytest.mark.parametrize("variant", VARIANTS)


def test_a_rod_of_two_materials_settles_in_series(solve, variant):
    tissues = [
        f"{i},,1000,1000,{k},0,{int(i in (0, 3))}" for i, k in enumerate([0.5, 0.5, 0.25, 0.25])
    ]
    start = [[[0, 37, 37, 100]]]
    rod, hottest = solve([[[0, 1, 2, 3]]], tissues, variant, temperature=start, steps=200)
    np.testing.assert_allclose(rod[0, 0], [0, 22.222, 55.556, 100], atol=1e-3)
    assert hottest == 100


def test_perfusion_cools_grey_matter_to_blood(solve, variant):
    start = np.full(GREY_MATTER.shape, 38)
    end, hottest = solve(GREY_MATTER, variant=variant, temperature=start, dt=0.5, steps=101)
    np.testing.assert_allclose(end - 37, (1 - 0.5 / 76.43) ** 101, atol=5e-5)
    assert hottest == 38


def test_without_perfusion_heat_is_conserved(solve, variant):
    random = np.random.default_rng(1)
    density, conductivity = random.uniform(900, 1900, 256), random.uniform(0.1, 0.6, 256)
    tissues = [f"{i},,{density[i]},3000,{conductivity[i]},0,0" for i in range(256)]
    labels = random.integers(0, 256, (11, 19, 35))
    start = random.uniform(30, 50, labels.shape).astype(np.float32)
    end, _ = solve(labels, tissues, variant, temperature=start, spacing="1,0.7,2", steps=50)
    assert end.std() < start.std() / 4
    assert abs(np.average(end - start, weights=density[labels])) < 1e-5


def test_increments_below_the_resolution_of_37_add_up(solve, variant):
    source = np.full(GREY_MATTER.shape, 1e-6 * GREY_CAPACITY)
    tissues = ["1,,1045,3696,0.55,0,0"]
    end, _ = solve(
        GREY_MATTER, tissues, variant, source=3 * source, sink=2 * source, dt=1, steps=380
    )
    np.testing.assert_allclose(end - 37, 380e-6, atol=4e-6)


def test_a_long_run_does_not_stall_short_of_its_steady_state(solve, variant):
    """Its last increments are a ten-thousandth of an ulp of the rise."""
    cooling = 764 / 6e7 * 1045 * 1050 * 3617
    source = np.full(GREY_MATTER.shape, 17 * cooling)
    end, hottest = solve(GREY_MATTER, variant=variant, source=source, dt=0.02, steps=65_000)
    np.testing.assert_allclose(end, 54, rtol=0, atol=1e-5)
    assert hottest == pytest.approx(54, abs=1e-5)


def test_a_long_run_moves_a_hot_body_by_less_than_an_ulp_a_step(solve, variant):
    start = np.full(GREY_MATTER.shape, 90)
    source = np.full(GREY_MATTER.shape, 1e-6 * GREY_CAPACITY)
    tissues = ["1,,1045,3696,0.55,0,0"]
    end, _ = solve(
        GREY_MATTER, tissues, variant, temperature=start, source=source, dt=1, steps=5000
    )
    np.testing.assert_allclose(end, 90.005, rtol=0, atol=1e-5)


def test_the_error_falls_fourfold_when_the_spacing_is_halved(solve, variant):
    """A product of cosines in an insulated, perfused box decays exponentially."""
    sides, seconds = np.array([16, 12, 20]), 24  # mm, as x, y, z
    rate = 0.55 / GREY_CAPACITY * np.sum((np.pi / (sides * 1e-3)) ** 2) + 1 / 76.4277
    errors = []
    for cells, steps in ((6, 8), (12, 32), (24, 128)):
        wave = np.cos(np.pi * (np.arange(cells) + 0.5) / cells)
        mode = 10 * wave[:, None, None] * wave[:, None] * wave
        spacing = ",".join(str(side / cells) for side in sides)
        end, _ = solve(
            np.ones(mode.shape, np.uint8),
            variant=variant,
            temperature=37 + mode,
            spacing=spacing,
            dt=seconds / steps,
            steps=steps,
        )
        errors.append(np.sqrt(np.mean((end - 37 - mode * np.exp(-rate * seconds)) ** 2)))
    np.testing.assert_allclose(np.divide(errors[:-1], errors[1:]), 4, rtol=0.05)


def test_a_body_below_zero_that_is_all_fixed_stays_as_it_is(solve, variant):
    start = -np.arange(1.0, 61).reshape(3, 4, 5)
    end, hottest = solve(0 * GREY_MATTER, variant=variant, temperature=start, source=-start)
    np.testing.assert_array_equal(end, start)
    assert hottest == -1
