"""A gel that is heated evenly, whose rise is just the source times the time."""

import numpy as np
import pytest

GEL = ["0,gel,1000,4000,0.6,0,0"]


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"duration": 10}, "10 steps of dt = 1 s simulate 10 s"),
        ({"duration": 2.5}, "3 steps of dt = 0.833333 s simulate 2.5 s"),
        ({"duration": 0.3, "dt": 0.1}, "3 steps of dt = 0.1 s simulate 0.3 s"),
        ({"duration": 1, "dt": 0.4}, "3 steps of dt = 0.333333 s simulate 1 s"),
        ({"duration": 2, "steps": 8}, "8 steps of dt = 0.25 s simulate 2 s"),
        ({"duration": 0}, "0 steps of dt = 1 s simulate 0 s"),
    ],
)
def test_a_duration_is_filled_exactly(solve, settings, said):
    body = np.zeros((3, 3, 3), int)
    done = solve.ladder(*solve.arguments(body, GEL, source=body + 4e6, **settings))
    assert said in done.stderr
    assert f"hottest {37 + settings['duration']:g} °C" in done.stderr


@pytest.mark.parametrize(
    ("settings", "cause"),
    [({"steps": 3, "dt": 0.1}, "do not make a duration"), ({"steps": 2}, "unstable")],
)
def test_a_duration_that_the_steps_cannot_fill_is_refused(solve, settings, cause):
    assert cause in solve.refuses(np.zeros((3, 3, 3), int), GEL, duration=10, **settings)


@pytest.mark.parametrize("steps", [1, 100, 384, 385])
@pytest.mark.parametrize("grid", [(3, 4, 8), (3, 4, 5)])
def test_every_variant_keeps_small_increments_far_from_blood(solve, steps, grid):
    body = np.zeros(grid, int)
    more = {"source": body + 3000, "temperature": body + 20, "dt": 0.001, "steps": steps}
    end, hottest = solve(body, GEL, **more)
    np.testing.assert_allclose([*end.flat, hottest], 20 + 7.5e-7 * steps, rtol=0, atol=1e-6)
    _, problem, *options = solve.arguments(body, GEL, **more)
    solve.ladder("check", problem, *(word for word in options if word not in ("--out", "out.npy")))
