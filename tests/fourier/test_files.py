"""Atom files as instruments, programs and people write them."""

import numpy as np
import pytest

POINTS = np.array([[0.5, -1.25, 3], [10.75, 0, -0.125]])
WINDOW = ["--set", "grid=9,8,7", "--set", "kmin=-1,-0.75,-0.5", "--set", "kstep=0.25,0.1875,0.125"]
ATOMS = "Al 0.5 -1.25 3\nAl 10.75 0 -0.125\n"


def ions(floats_per_ion, points=POINTS):
    records = np.full((len(points), floats_per_ion), 27, ">f4")
    records[:, :3] = points
    return records.tobytes()


def atoms(comment, line, after=""):
    rows = (line.format(i + 1, *point) + "\n" for i, point in enumerate(POINTS))
    return f"2\n{comment}\n{''.join(rows)}{after}"


CLOUD = np.random.default_rng(1).normal(0, 9, (44, 3))
GOOD = {
    "id_first.xyz": atoms("Properties=id:I:1:species:S:1:pos:R:3", "{} Al {} {} {}") * 2,
    "spaced.xyz": atoms('a = "1 2" Properties = species:S:1:m:R:1:pos:R:3', "Al {}.5 {} {} {}"),
    "quoted.xyz": atoms('"Properties"="species:S:1: m:R:1:pos:R:3"', "Al {}.5 {} {} {}"),
    "mentioned.xyz": atoms('was="Properties=m:R:2:pos:R:3"', "Al {1} {2} {3} 7.5"),
    "named.xyz": atoms("id type x y z", "{} 1 {} {} {}"),
    "named_first.xyz": atoms("x y z m/z", "{1} {2} {3} 26.98"),
    "named_backward.xyz": atoms("z (nm) y (nm) x (nm)", "Al {3} {2} {1}"),
    "qm9.xyz": atoms("gdb 1", "C {1} {2} {3} -0.5", "1341.3 1341.3 1562.6 3038.3\nC C\n"),
    "cell.xyz": atoms("", "Al {1} {2} {3}", "VEC1 9 0 0\nVEC2 0 9 0\nVEC3 0 0 9\n"),
    "ions.pos": ions(4),
    "IONS.EPOS": ions(11),
    "plain.xyz": "2\n\n" + ATOMS,
    "frames.xyz": f"  2\nfirst\n{ATOMS}1\nsecond\nAl 9 9 9\n\n",
    "windows.xyz": "\ufeff2 atoms\r\nx\r\n13\t+.5\t-1.25D0\t3e0\r\n13\t10.75\t0\t-0.125",
    "extended.xyz": '2\nLattice="1 0 0 0 1 0 0 0 1" Properties=species:S:1:v:R:2:pos:R:3 odd\n'
    "Al 7 7 0.5 -1.25 3\nAl 7 7 10.75 0 -0.125\n",
    "old_mac.xyz": ("2\n\n" + ATOMS).replace("\n", "\r"),
    "typeset.xyz": "2\n\n" + ATOMS.replace("-", "\u2212"),
    "joined.xyz": f"\ufeff2\n\n{ATOMS}" * 2,
    "bare.csv": "0.5,-1.25,3\n10.75,0,-0.125\n",
    "sheet.csv": "id;Z (nm);Y (nm);X (nm)\n1;3;-1,25;0,5\n2;-0,125;0;10,75\n",
}

BAD = {
    "text.pos": ("  1.000   2.000   3.000  27.000\n", "it is text"),
    "long_records.pos": (ions(11, CLOUD), "name it .epos"),
    "short_records.epos": (ions(4, CLOUD), "name it .pos"),
    "swapped.pos": (
        np.frombuffer(ions(4, CLOUD[:40]), ">f4").astype("<f4").tobytes(),
        "big-endian",
    ),
    "tinker.xyz": ("2\n1 Al 1.5 2.5 3.5 1\n2 Al 1.5 2.5 3.5 1\n", "Tinker"),
    "typed.xyz": (atoms("", "{} 1 {} {} {}"), "may be types or x"),
    "no_element.xyz": (atoms("", "{1} {2} {3} 26.98"), "where the element should"),
    "other_order.xyz": (atoms("these are z y x", "Al {3} {2} {1}"), "another order"),
    "counts_its_cell.xyz": ("3\n\n" + ATOMS + "VEC1 9 0 0\n", "ends after 2 atoms"),
    "lammps.txt": ("ITEM: TIMESTEP\n0\n", "LAMMPS dump"),
    "run.apt": ("APT", "CAMECA"),
    "cut.pos": (ions(4)[:-3], "byte 29, in ion 1"),
    "cut.epos": (ions(4), "an ion takes 44 bytes"),
    "nan.pos": (ions(4, [[0, 0, 0], [1, np.nan, 1]]), "atom 1 (from 0) has y = nan"),
    "few.xyz": ("3\n\n" + ATOMS, "line 5: the frame ends after 2 atoms, but its count is 3"),
    "few_then_frame.xyz": (f"3\n\n{ATOMS}2\n\n{ATOMS}", "line 5: the frame ends after 2"),
    "many.xyz": ("1\n\n" + ATOMS, "line 4: the frame goes on past its count of 1"),
    "cut.xyz": ("2\n\nAl 1 2 3\nAl 1 2", "line 4: atom 1 (from 0) has 3 columns"),
    "nan.xyz": ("1\n\nAl 1 nan 3\n", "line 3: atom 0 (from 0) has the coordinate 'nan'"),
    "boast.xyz": ("1000000000000\n\n" + ATOMS, "line 1: the count is 1000000000000 atoms, but"),
    "wide.xyz": (("2\n\n" + ATOMS).encode("utf-16"), "UTF-16; save it as text in UTF-8"),
    "no_count.xyz": (ATOMS, "line 1: expected the number of atoms"),
    "no_positions.xyz": ("2\nProperties=species:S:1:v:R:3\n" + ATOMS, "line 2: Properties"),
    "nan.csv": ("x,y,z\n1,2,3\n1,NaN,3\n", "line 3"),
    "atoms.pdb": ("", ".pos, .epos, .xyz"),
}


@pytest.fixture
def save(tmp_path):
    def write(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    return write


@pytest.fixture
def solve(ladder, tmp_path):
    def run(points, *options):
        ladder("solve", "fourier", "--in", f"points={points}", *WINDOW, *options, "--out", "f.npy")
        return np.load(tmp_path / "f.npy")

    return run


def exact(weights=(1, 1)):
    z, y, x = np.mgrid[:7, :8, :9]
    k = np.stack([-1 + 0.25 * x, -0.75 + 0.1875 * y, -0.5 + 0.125 * z], -1)
    return np.exp(2j * np.pi * k @ POINTS.T) @ weights


@pytest.mark.parametrize("name", GOOD)
def test_every_format_gives_the_same_sums(solve, save, name):
    np.testing.assert_allclose(solve(save(name, GOOD[name])), exact(), atol=1e-3)


@pytest.mark.parametrize("name", ["many.pos", "many.epos", "many.xyz", "many.csv"])
def test_a_large_file_is_read_in_order(ladder, save, tmp_path, name):
    points = np.arange(1.8e6 if "pos" in name else 3e5).reshape(-1, 3)
    if "pos" in name:
        content = ions(11 if "epos" in name else 4, points)
    else:
        rows = "".join(f"Al {x} {y} {z}\r\n" for x, y, z in points.tolist())
        content = f"{len(points)}\n\n{rows}" * 2 if "xyz" in name else "atom x y z\n" + rows
    ladder("inputs", "fourier", "--in", f"points={save(name, content)}", "--out", "read")
    np.testing.assert_array_equal(np.load(tmp_path / "read/points.npy"), points)


def test_a_fault_deep_in_a_large_xyz_file_is_named(ladder, save):
    rows = "Al 1 2 3\n" * 200_000
    name = save("deep.xyz", f"400001\n\n{rows}Al 1 oops 3\n{rows}")
    message = ladder.refuses("inputs", "fourier", "--in", f"points={name}", "--out", "read")
    assert "line 200003: atom 200000 (from 0) has the coordinate 'oops'" in message


def test_weights_may_be_a_column_of_the_same_table(solve, save):
    table = save("atoms.csv", "x,y,z,weight\n0.5,-1.25,3,2\n10.75,0,-0.125,-1\n")
    np.testing.assert_allclose(solve(table, "--in", f"weights={table}"), exact((2, -1)), atol=1e-3)


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_is_refused_with_its_place(ladder, save, tmp_path, name):
    content, place = BAD[name]
    message = ladder.refuses(
        "solve", "fourier", "--in", f"points={save(name, content)}", "--out", "f.npy"
    )
    assert name in message
    assert place in message
    assert not (tmp_path / "f.npy").exists()


@pytest.mark.parametrize(
    ("weights", "cause"),
    [([1, np.inf], "atom 1"), ([3e38, 1], "rescale"), ([1e-40, 0], "rescale"), ([1], "[2]")],
)
def test_bad_weights_are_refused(ladder, save, tmp_path, weights, cause):
    np.save(tmp_path / "weights.npy", weights)
    inputs = ["--in", f"points={save('ions.pos', ions(4))}", "--in", "weights=weights.npy"]
    assert cause in ladder.refuses("solve", "fourier", *inputs, "--out", "f.npy")


def test_solve_says_what_it_read(ladder, save):
    points = save("sheet.csv", GOOD["sheet.csv"])
    said = ladder("solve", "fourier", "--in", f"points={points}", *WINDOW, "--out", "f.npy").stderr
    assert "sheet.csv: 2 rows with decimal commas; columns x 4, y 3, z 2" in said
    assert "x: atoms from 0.5 to 10.75; 9 values of k from -1 to 1" in said
