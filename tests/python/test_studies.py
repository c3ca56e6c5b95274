"""Whole studies in Python, and Python variants of C++ problems."""

import json

import numpy as np
import pytest

HONEST = """
@problem.variant("numpy")
def honest(x):
    return x + x
"""


def test_a_new_study_is_short_and_has_all_commands(ladder, study_in, tmp_path):
    ladder("new", "my-study", "--python")
    assert sum(len(file.read_text().splitlines()) for file in tmp_path.glob("my-study/*")) < 40
    study = study_in("my-study/study.py")
    assert study.rows("--quick", status=0)["numpy"]["status"] == "ok"
    assert [p["name"] for p in json.loads(study("list", "--json").stdout)["problems"]] == [
        "my-study"
    ]
    assert "numpy" in study("report", "run.json", "--format", "latex").stdout
    study("check")
    np.save(tmp_path / "x.npy", np.arange(5.0))
    study("solve", "my-study", "--in", "x=x.npy", "--in", "y=x.npy", "--out", "z.npy")
    assert np.load(tmp_path / "z.npy").tolist() == [0, 3, 6, 9, 12]


def test_it_joins_a_built_in_problem_in_the_same_rounds(study):
    rows = study(
        """
        problem = ladder.join("overlap_add")
        @problem.variant("numpy", kind="peer", parent="cpu_serial")
        def numpy(y, z, x, hop, z_step):
            terms = np.einsum("aceb,adb->dce", y.astype(complex), z[:, ::z_step])
            total = np.zeros(x.shape, complex)
            for d, term in enumerate(terms):
                total[:, hop * d : hop * d + y.shape[2]] += term
            x[:] = total
        """
    ).rows("--quick", "--variant", "numpy", "--variant", "cpu_serial", status=0)
    assert list(rows) == ["cpu_serial", "numpy"]
    assert rows["numpy"]["digest"] == rows["cpu_serial"]["digest"]
    assert f"NumPy {np.__version__}" in rows["numpy"]["software"]


def test_it_joins_a_cpp_study_in_each_of_its_types(study):
    rows = study(
        """
        problem = ladder.join("layernorm", program="build/layernorm")
        @problem.variant("numpy")
        def numpy(x, weight, bias):
            wide = x.astype(float)
            wide = (wide - wide.mean(1)[:, None]) / np.sqrt(wide.var(1)[:, None] + 1e-5)
            return (wide * weight.astype(float) + bias.astype(float)).astype(x.dtype)
        """
    ).rows("--quick", "--set", "rows=9", "--variant", "numpy", status=0, key="name")
    assert list(rows) == [f"layernorm/numpy/small/type={name}" for name in ("float32", "bfloat16")]


def test_an_output_named_as_an_input_gets_a_suffix(study):
    rows = study(
        """
        problem = ladder.Problem("p", inputs={"x": [9], "y": [9]},
                                 outputs={"x": [9], "y": ladder.Output([9], in_place=True)})
        problem.reference(lambda x, y: {"y": x + y, "x": -x})
        @problem.variant("numpy")
        def fills(x, y, x_out):
            x_out[:] = -x
            y += x
        @problem.variant("numpy")
        def returns(x, y):
            return -x, x + y
        """
    ).rows(status=0)
    assert [row["status"] for row in rows.values()] == ["ok", "ok"]


def test_a_reference_may_change_its_inputs_which_are_in_double(study):
    study(
        HONEST
        + """
@problem.reference
def reference(x):
    assert x.dtype == np.float64
    x *= 2
    return x
"""
    )("run")


def test_a_slow_reference_is_asked_again_once_what_it_reads_has_changed(study, tmp_path):
    slow = study(
        HONEST
        + """
import time
problem.reference(lambda x: time.sleep(0.11) or x * np.loadtxt("factor"))
"""
    )
    for factor, status in (("2", "ok"), ("3", "wrong")):
        (tmp_path / "factor").write_text(factor)
        assert slow.rows()["honest"]["status"] == status


def test_a_generator_a_check_and_work_of_its_own(study):
    rows = study(
        """
        problem = ladder.Problem(
            "largest", parameters={"n": 300}, work=lambda n: 3 * n, unit="look",
            inputs={"x": ladder.Input(["n"], np.int16)},
            outputs={"at": ladder.Output([1], "int64")})
        problem.generator(lambda random, n: {"x": random.integers(0, 50, n)})
        problem.reference(lambda x: x.argmax())
        @problem.compare
        def any_largest(x, outputs):
            at = outputs["at"][0]
            return (x.max() - x[at] if 0 <= at < len(x) else np.inf), 0
        problem.variant("numpy", name="last")(lambda x, n: n - 1 - x[::-1].argmax())
        problem.variant("numpy", name="least")(lambda x: x.argmin())
        """
    ).rows()
    assert [row["status"] for row in rows.values()] == ["ok", "wrong"]
    assert (rows["last"]["work"], rows["last"]["work_unit"]) == (900, "look")


def test_work_cannot_be_kept_or_left_to_a_finalizer(study):
    rows = study(
        """
        import weakref
        problem = ladder.Problem("sort", inputs={"x": [600_000]}, outputs={"y": [600_000]})
        problem.reference(lambda x: np.sort(x))
        problem.variant("numpy", name="honest")(lambda x: np.sort(x))
        @problem.variant("numpy")
        def late(x, y):
            empty = np.empty_like(x)
            weakref.finalize(empty, lambda: np.copyto(y, np.sort(x)))
            return empty
        @problem.variant("numpy", prepare=True)
        def keeps_the_first(x):
            first, answer = x.copy(), np.sort(x)
            return lambda: answer.copy() if (x == first).all() else np.sort(x, kind="stable")
        """
    ).rows()
    assert [row["status"] for row in rows.values()] == ["ok", "wrong", "wrong"]
    assert "fast only on the timed inputs" in rows["keeps_the_first"]["reason"]


def test_tune_passes_over_settings_that_are_wrong_or_raise(study, tmp_path):
    tunable = study(
        """
        import time
        @problem.variant("numpy", knobs={"nap": [3, 1, 0, -1, 9], "right": [True, False]},
                         constraint=lambda nap: nap < 9)
        def naps(x, **knobs):
            assert isinstance(knobs["right"], bool)
            time.sleep(knobs["nap"] / 1000)
            return x * (1 + knobs["right"])
        """
    )
    tunable("tune", "--out", "tuned.json")
    attempts = json.loads((tmp_path / "tuned.json").read_text())["searches"][0]["attempts"]
    endings = sorted(attempt["ending"] for attempt in attempts)
    assert endings == ["not_launched"] * 2 + ["timed"] * 3 + ["wrong"] * 3
    assert tunable.rows("--tuned", "tuned.json")["naps"]["knobs"] == {"nap": 0, "right": 1}


def test_a_study_that_has_started_threads_still_runs(study):
    threaded = "import _thread, time\n_thread.start_new_thread(time.sleep, (99,))"
    assert study(threaded + HONEST).rows(status=0)["honest"]["status"] == "ok"


def test_workers_do_not_start_the_study_again(study, tmp_path):
    study("open('starts', 'a').write('.')" + HONEST.replace(")", ", knobs={'k': [1, 2]})", 1))(
        "tune", "--set", "n=3e6"
    )
    assert (tmp_path / "starts").read_text() == "."


def test_a_variant_keeps_its_torch_settings_to_itself(study):
    pytest.importorskip("torch")
    study(
        """
        import torch
        problem.reference("torch")(lambda x: x.mul(2))
        @problem.variant("torch", cpu=True, prepare=True)
        def sets():
            torch.backends.cuda.matmul.allow_tf32 = True
            np.setbufsize(16)
            torch.set_autocast_enabled("cpu", True)
            return lambda x: x * (1 + torch.backends.cuda.matmul.allow_tf32)
        @problem.variant("torch", cpu=True)
        def neighbour(x):
            assert np.getbufsize() > 16 and not torch.is_autocast_enabled("cpu")
            return x * (2 + torch.backends.cuda.matmul.allow_tf32)
        """
    )("run")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("problem.variant('numpy', name='v')(lambda z: z)", "takes 'z', which is none of"),
        ("problem.variant('numpy', name='v', parent='p')(abs)", "unknown parent 'p'"),
        ("problem.variant('numpy', name='v', types=['int8'])(abs)", "int8"),
        ("problem.variant('numpy', name='v', flops={'fp33': abs})(abs)", "fp33"),
        ("problem = ladder.join('paek')", "paek"),
        ("problem = ladder.join('axpy', program='build/axpy')", "add ladder_add_module(axpy)"),
        ("problem = ladder.join('axpy', program='absent')", "there is no program"),
        ("problem.reference(lambda x: x[1:])" + HONEST, "[4098], not [4099]"),
        ("problem.reference(lambda x: 0 * x)" + HONEST, "is refused"),
    ],
)
def test_mistakes_are_named(study, text, message):
    assert message in study(text)("run", status=2).stderr


def test_a_notebook_shows_tables_and_frames(study_in, tmp_path):
    pytest.importorskip("pandas")
    shell = pytest.importorskip("IPython.core.interactiveshell").__name__
    cells = [
        "import ladder\np = ladder.Problem('p', parameters={'n': 9}, "
        "inputs={'x': ['n']}, outputs={'y': ['n']})",
        "factor = 2\np.reference(lambda x: factor * x);",
        "@p.variant('numpy')\ndef v(x): return x * missing",
        "assert 'x * missing' in repr(p.run())",
        "@p.variant('numpy')\ndef v(x): return x * factor",
        "results = p.run(sweep={'n': [5, 7]})\nassert '| v ' in results._repr_markdown_()",
        "assert results.to_frame().status.tolist() == ['ok', 'ok']",
        "assert p.command('check') == 0",
    ]
    (tmp_path / "notebook.py").write_text(
        f"from {shell} import InteractiveShell\nshell = InteractiveShell.instance()\n"
        f"for cell in {cells}: shell.run_cell(cell, store_history=True).raise_error()"
    )
    study_in("notebook.py")()


@pytest.mark.gpu
def test_a_notebook_tunes_triton_and_cuda_while_it_holds_the_gpu(study_in, root, tmp_path):
    pytest.importorskip("triton")
    (tmp_path / "k.cu").write_text(
        "template <int kFactor> __global__ void k(const float* x, float* y) {"
        " y[blockIdx.x] = kFactor * x[blockIdx.x] + BIAS; }"
    )
    cell = """
import torch, triton, triton.language as tl, ladder
torch.ones(1, device="cuda")
p = ladder.Problem("p", inputs={"x": [4096]}, outputs={"y": [4096]})
p.reference("torch")(lambda x: 2 * x.cuda())
@triton.jit
def twice(x, y, BLOCK: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(y + i, 2 * tl.load(x + i))
@p.variant("torch", tunings=[triton.Config({"BLOCK": b}, num_warps=2) for b in (64, 100, 512)])
def in_triton(x, y, **knobs):
    twice[(4096 // knobs["BLOCK"],)](x, y, **knobs)
@p.variant("cuda", knobs={"F": [3, 2], "BIAS": [1, 0]},
           kernels={"k": ladder.Kernel("k.cu", "k<F>", ["BIAS"])})
def in_cuda(k, x, y):
    k(4096, 1, x, y)
print(p.tune(out="tuned.json"))
"""
    (tmp_path / "notebook.py").write_text(
        "import linecache, sys\ndel sys.modules['__main__'].__file__\n"
        f"text = {cell!r}\n"
        "linecache.cache['<cell>'] = len(text), None, text.splitlines(True), '<cell>'\n"
        "exec(compile(text, '<cell>', 'exec'))"
    )
    study_in("notebook.py")()
    searches = json.loads((tmp_path / "tuned.json").read_text())["searches"]
    assert [sorted(attempt["ending"] for attempt in s["attempts"]) for s in searches] == [
        ["not_launched", "timed", "timed"],
        ["timed", "wrong", "wrong", "wrong"],
    ]


@pytest.mark.gpu
@pytest.mark.parametrize("name", ["gemm", "layernorm"])
def test_the_examples_rivals_are_right(study_in, root, name):
    pytest.importorskip("triton")
    rivals = study_in(root / "examples" / name / "rivals.py")
    rows = rivals.rows("--quick", "--variant", "t[or]*[hn]", status=0, key="name")
    assert [row["status"] for row in rows.values()] == ["ok"] * 4


@pytest.mark.gpu
def test_profile_finds_a_python_variants_kernels(ladder, study_in):
    ladder("new", "s", "--python")
    assert "kernels: 1" in study_in("s/study.py")("profile", "s", "--variant", "naive").stdout
