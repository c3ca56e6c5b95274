"""The scripts of docs/recipes.md, as they stand there."""

import re
import subprocess
import sys

import numpy as np
import pytest


@pytest.fixture
def recipe(root, tmp_path):
    """Runs the script that writes `result`, and returns that."""

    def run(result):
        scripts = re.findall(r"```python\n(.*?)```", (root / "docs/recipes.md").read_text(), re.S)
        (script,) = (text for text in scripts if result in text)
        subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True, timeout=300)
        return np.load(tmp_path / result)

    return run


def test_image_pairs_give_their_displacement(recipe, tmp_path):
    plt = pytest.importorskip("matplotlib.pyplot")
    particles = np.random.default_rng(1).uniform(0, 128, (600, 2))
    y, x = np.mgrid[:96, :128][..., None]
    for name, (dx, dy) in {"before": (0, 0), "after": (2.3, -1.6)}.items():
        squares = (x - particles[:, 0] - dx) ** 2 + (y - particles[:, 1] - dy) ** 2
        plt.imsave(tmp_path / f"{name}.png", np.exp(-squares / 2).sum(-1), cmap="gray")
    found = recipe("displacements.npy")
    assert found.shape == (3, 4, 2)
    np.testing.assert_allclose(found - [2.3, -1.6], 0, atol=0.15)


def test_a_crystal_gives_its_bragg_peaks(recipe, tmp_path):
    build, io = pytest.importorskip("ase.build"), pytest.importorskip("ase.io")
    crystal = build.bulk("Al", cubic=True).repeat((3, 4, 2))
    io.write(tmp_path / "run.traj", [crystal, crystal])
    k, h = np.mgrid[-20:21, -20:21]
    expected = len(crystal) * ((h % 6 == 0) & (k % 8 == 0))
    np.testing.assert_allclose(recipe("intensity.npy"), expected, atol=1e-2)
    assert (tmp_path / "intensity.png").exists()


def test_even_heating_gives_the_integral_of_its_dose(recipe, tmp_path):
    rate = 0.3  # K/s
    np.save(tmp_path / "labels.npy", np.zeros((3, 4, 5), np.uint8))
    np.save(tmp_path / "power.npy", np.full((3, 4, 5), rate * 1050 * 3700))
    below, above = (1 - 4.0**-6) / np.log(4), (2**3 - 1) / np.log(2)
    exact = ((below + above) / rate + 30 * 2**3) / 60
    np.testing.assert_allclose(recipe("dose.npy"), exact, rtol=2e-3)
