"""The examples gemm, layernorm and spmv."""

import math

import numpy as np
import pytest
import scipy.io
import scipy.sparse

MATRIX = scipy.sparse.random(30, 30, 0.2, random_state=1)
GENERAL = "%%MatrixMarket matrix coordinate real general\n"


@pytest.mark.parametrize("name", ["gemm", "layernorm", "spmv"])
def test_a_declaration_is_short_and_passes(example, root, name):
    assert len((root / "examples" / name / "00_problem.cpp").read_text().splitlines()) < 40
    plain = "cpu" if name == "gemm" else "reference"
    assert example(name)("check", "--variant", plain).stdout.count(" ok\n") == 2


@pytest.mark.gpu
@pytest.mark.parametrize("name", ["gemm", "layernorm", "spmv"])
def test_every_variant_passes_on_every_shape(example, name):
    lines = example(name)("check").stdout.splitlines()
    verdicts = [line.split()[-1] for line in lines if len(line.split()) > 4]
    assert set(verdicts) == {"verdict", "ok"} | {word for word in verdicts if "--" in word}


@pytest.mark.parametrize(
    ("matrix", "options"),
    [
        (MATRIX.tocsr()[:20], {}),
        (MATRIX + MATRIX.T, {"symmetry": "symmetric"}),
        (MATRIX - MATRIX.T, {"symmetry": "skew-symmetric"}),
        (((MATRIX + MATRIX.T) > 0) * 1, {"symmetry": "symmetric", "field": "pattern"}),
        ((MATRIX * 9).astype(int), {"field": "integer"}),
        ((MATRIX * 9).astype("u4"), {}),
        (scipy.sparse.tril(MATRIX), {"symmetry": "general"}),
    ],
)
@pytest.mark.parametrize("untidy", [False, True])
def test_matrix_market_files_give_the_product(example, tmp_path, matrix, options, untidy):
    file = tmp_path / "a.mtx"
    scipy.io.mmwrite(file, matrix, **options)
    if untidy:
        text = file.read_text().lower().replace("\n", f"\r\n\r\n%{'-' * 2000}\r\n")
        file.write_text(text, encoding="utf-8-sig")
    x = np.cos(np.arange(30))
    np.save(tmp_path / "x.npy", x)
    files = ["--in=matrix=a.mtx", "--in=x=x.npy", "--out=y.npy"]
    example("spmv")("solve", "spmv", *files, "--set=type=float64", "--variant=reference")
    np.testing.assert_allclose(np.load(tmp_path / "y.npy"), matrix @ x, atol=1e-12)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2 2 1\n1 1 1\n", "does not start with %%MatrixMarket"),
        ("%%MatrixMarket matrix array real general\n1 1\n1\n", "dense"),
        ("%%MatrixMarket matrix coordinate complex general\n1 1 1\n1 1 1 1\n", "complex"),
        (f"{GENERAL}2 2 3\n1 1 1\n", "ends after 1 of its 3 entries"),
        (f"{GENERAL}2 2 1\n1 1 1\n2 2 1\n", "line 4: it has over 1 entries"),
        (f"{GENERAL}2 2 1\n3 1 1\n", "line 3: the entry is outside"),
        (f"{GENERAL}2 2 1\n0 1 1\n", "line 3: the entry is outside"),
        (f"{GENERAL}2 2 1\n1 1\n", "line 3: it has 2 numbers, not 3"),
        (f"{GENERAL}2 2 1\n1 1 1,5\n", "line 3: '1,5' is not a number"),
        (f"{GENERAL}2 2 1\n1 1 1.5D+02\n", "line 3: '1.5D+02' is not a number"),
        (f"{GENERAL}2 2 1\n1 1 2.5e", "line 3: '2.5e' is not a number"),
    ],
)
def test_a_file_that_is_no_real_sparse_matrix_is_refused(example, tmp_path, text, cause):
    (tmp_path / "a.mtx").write_text(text)
    assert cause in example("spmv").refuses("run", "--in=matrix=a.mtx")


def test_solve_makes_up_no_input(example, tmp_path):
    scipy.io.mmwrite(tmp_path / "a.mtx", MATRIX)
    assert "'x' is missing" in example("spmv").refuses(
        "solve", "spmv", "--in=matrix=a.mtx", "--out=y.npy"
    )


def test_a_folder_gives_a_case_for_each_file(example, tmp_path):
    (tmp_path / "set").mkdir()
    (tmp_path / "set/README").write_text("not a matrix")
    scipy.io.mmwrite(tmp_path / "set/big one.mtx", MATRIX + MATRIX.T, symmetry="general")
    scipy.io.mmwrite(tmp_path / "set/small.mtx", MATRIX)
    rows = example("spmv").rows("--in=matrix=set", "--variant=reference", "--set=type=float32")
    assert list(rows) == [f"spmv/reference/{case}/type=float32" for case in ("small", "big_one")]


def test_a_folder_gives_one_table_with_the_geometric_mean(traps, tmp_path):
    (tmp_path / "set").mkdir()
    for size in (3000, 9000):
        np.save(tmp_path / f"set/{size}.npy", np.cos(np.arange(size)))
    rows = traps.rows("tiny", "--in=x=set", "--variant=reference", "--variant=in_float")
    times = [row["wall_us"]["median"] for row in rows.values()]
    mean = math.sqrt(times[0] / times[1] * times[2] / times[3])
    lines = traps("report", "run.json", "--layout=means").stdout.splitlines()
    assert [line.split()[0] for line in lines[4:6]] == ["3000", "9000"]
    assert lines[6].split() == ["geometric", "mean", f"{mean:.2f}×"]
