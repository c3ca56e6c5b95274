import numpy as np
import pytest

HEADER = (
    "label,name,density_kg_m3,specific_heat_J_kg_K,conductivity_W_m_K,perfusion_ml_min_kg,fixed"
)
TISSUES = [
    "0,air,1.2,1000,0.026,0,1",
    "1,grey matter,1045,3696,0.55,764,0",
    "2,bone,1900,1300,0.3,10,0",
]


class Solver:
    """Runs `solve` on arrays, or on files that are already in the test's folder."""

    def __init__(self, ladder):
        self.ladder = ladder
        self.folder = ladder.folder

    def arguments(self, labels, tissues=TISSUES, variant=None, out="out.npy", **more):
        """`more` has the other volumes and the parameters."""
        if not isinstance(tissues, str):
            (self.folder / "tissues.csv").write_text("\n".join([HEADER, *tissues]))
            tissues = "tissues.csv"
        words = ["solve", "bioheat", "--in", f"tissues={tissues}", "--out", out]
        for name, value in {"labels": labels, **more}.items():
            if name not in ("labels", "temperature", "source", "sink"):
                words += ["--set", f"{name}={value}"]
            elif isinstance(value, str):
                words += ["--in", f"{name}={value}"]
            else:
                np.save(self.folder / f"{name}.npy", value)
                words += ["--in", f"{name}={name}.npy"]
        return words + (["--variant", variant] if variant else [])

    def __call__(self, *arguments, **more):
        """The temperatures and the hottest."""
        self.ladder(*self.arguments(*arguments, **more), "--out", "hottest=hottest.npy")
        return np.load(self.folder / "out.npy"), np.load(self.folder / "hottest.npy").item()

    def refuses(self, *arguments, **more):
        message = self.ladder.refuses(*self.arguments(*arguments, **more))
        assert not (self.folder / "out.npy").exists()
        return message


@pytest.fixture
def solve(ladder):
    return Solver(ladder)
