"""ladder.kernels gives what `solve` does, on each library's arrays."""

import json

import numpy as np
import pytest

from ladder import InputError, kernels

LIBRARIES = [
    "numpy",
    "torch",
    *(pytest.param(name, marks=pytest.mark.gpu) for name in ("cupy", "torch.cuda")),
]
CALLS = {
    "peak": (["planes"], ["fit"]),
    "fourier": (["points", "weights"], ["grid", "kmin", "kstep"]),
    "bioheat": (["labels", "tissues", "source", "temperature", "sink"], ["spacing", "steps"]),
    "overlap_add": (["y", "z"], ["hop", "z_step"]),
    "teukolsky": (["orbit", "th", "r"], ["a", "E", "lz", "mm", "wr", "wt"]),
}
SHAPES = {
    "peak": "n=5 h=7 w=9 fit=gaussian",
    "fourier": "n=301 grid=9,14,11",
    "bioheat": "grid=19,15,11 steps=9 spacing=1,2,3",
    "overlap_add": "A=2 B=3 C=2 E=37 R=211 hop=3 z_step=2",
    "teukolsky": "steps=3 nth=5 nr=40 grid=40",
}


def converter(name):
    library = pytest.importorskip(name.partition(".")[0])
    return (lambda array: library.asarray(array).cuda()) if "cuda" in name else library.asarray


def on_host(array):
    return (
        array.get()
        if type(array).__module__ == "cupy"
        else np.asarray(getattr(array, "cpu", lambda: array)())
    )


@pytest.mark.parametrize("library", LIBRARIES)
@pytest.mark.parametrize("problem", CALLS)
def test_its_answers_pass_the_check(ladder, tmp_path, problem, library):
    convert = converter(library)
    selectors = [problem, "--case=custom", *(f"--set={one}" for one in SHAPES[problem].split())]
    ladder("inputs", *selectors, "--out", "case")
    case = json.loads((tmp_path / "case/case.json").read_text())
    names, constants = CALLS[problem]
    inputs = [
        convert(np.load(tmp_path / f"case/{name}.npy")) for name in names if name in case["inputs"]
    ]
    result = getattr(kernels, problem)(
        *inputs, **{key: case["parameters"][key] for key in constants}
    )
    outputs = result._asdict() if problem == "bioheat" else dict.fromkeys(case["outputs"], result)
    for name in case["outputs"]:
        assert type(outputs[name]) is type(inputs[0])
        np.save(tmp_path / name, on_host(outputs[name]))
    ladder("check", *selectors, *(f"--output={name}={name}.npy" for name in case["outputs"]))


@pytest.mark.parametrize("library", LIBRARIES)
def test_other_layouts_and_types_give_the_same(library):
    convert = converter(library)
    planes = np.random.default_rng(1).integers(0, 1000, (6, 9, 9))
    expected = kernels.peak(planes.astype(np.float32))
    turned = convert(planes.transpose(2, 1, 0).astype(np.float32, order="C")).swapaxes(0, 2)
    for given in (convert(planes), convert(planes.astype(float)), turned):
        np.testing.assert_allclose(on_host(kernels.peak(given)), expected, rtol=1e-6)
    out = convert(np.zeros((6, 4), np.float32))
    assert kernels.peak(turned, planes.reshape(6, -1).argmax(1), out=out) is out
    np.testing.assert_allclose(on_host(out), expected, rtol=1e-6)


def test_a_lazy_conjugate_is_heeded():
    torch = pytest.importorskip("torch")
    z = torch.tensor([[[1j], [2j]]], dtype=torch.complex64)
    assert kernels.overlap_add(np.ones((1, 1, 1, 1)), z.conj(), hop=1).tolist() == [[-1j, -2j]]


def test_a_plan_keeps_its_own_filters_and_serves_many_shapes():
    y = np.ones((1, 1, 2, 1), np.complex64)
    plan = kernels.OverlapAdd(y, hop=2, host_on="cpu")
    y[:] = 0
    for rows in range(1, 20):
        assert plan(np.ones((1, rows, 1))).tolist() == [[1] * 2 * rows]
    assert plan.summary == "CPU: cpu_threads"


@pytest.mark.gpu
def test_work_goes_into_the_current_stream():
    torch = pytest.importorskip("torch")
    planes = torch.zeros(3, 5, 5, device="cuda")
    with torch.cuda.stream(torch.cuda.Stream()):
        for value in (1, 2):
            torch.cuda._sleep(20_000_000)
            planes[:, 2, 3] += 1
            assert kernels.peak(planes).tolist() == [[3, 2, value, 0]] * 3


PLANES, TISSUE = np.ones((2, 3, 3)), [[1, 1000, 3600, 0.5, 10]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: kernels.peak(PLANES[0]), r"not \[n, h, w\]"),
        (lambda: kernels.peak(PLANES * 1j), "cannot be taken as float32"),
        (lambda: kernels.peak(PLANES * 1e300), "overflow"),
        (lambda: kernels.peak(PLANES, out=np.frombuffer(bytes(32), "f4").reshape(2, 4)), "'out'"),
        (lambda: kernels.peak(None), "must be an array"),
        (lambda: kernels.peak(PLANES, [0, 9]), r"index\[1\] is 9"),
        (lambda: kernels.peak(PLANES, [0.5, 1]), "cannot be taken as int64"),
        (lambda: kernels.peak(PLANES, [0]), "shape of 'index'"),
        (lambda: kernels.peak(PLANES, fit="cubic"), "cubic"),
        (lambda: kernels.peak(PLANES, out=np.empty((2, 4))), "'out' must be"),
        (lambda: kernels.fourier(np.ones((4, 2)), grid=4, kmin=0, kstep=1), r"not \[n, 3\]"),
        (lambda: kernels.fourier(np.ones((4, 3)), grid=(4, 4), kmin=0, kstep=1), "or three"),
        (lambda: kernels.fourier(np.ones((4, 3)), grid=2.5, kmin=0, kstep=1), "or three"),
        (lambda: kernels.overlap_add(np.ones((1, 1, 2, 3)), PLANES, hop=1), "shape of 'z'"),
        (lambda: kernels.bioheat(PLANES / 2, TISSUE, PLANES, spacing=1, steps=1), "a whole number"),
        (lambda: kernels.bioheat(PLANES * 2, TISSUE, PLANES, spacing=1, steps=1), "label 2"),
        (lambda: kernels.bioheat(PLANES, TISSUE, PLANES.T, spacing=1, steps=1), "of 'source'"),
    ],
)
def test_bad_input_raises(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_a_table_with_names_is_read_by_them():
    columns = ["Specific_Heat", "label", "perfusion", "conductivity", "density"]
    named = np.rec.fromrecords([(3600, 1, 10, 0.5, 1000)], names=columns)
    heated = [
        kernels.bioheat(PLANES, table, PLANES * 1e5, spacing=1, steps=1e2)
        for table in (TISSUE, named)
    ]
    assert heated[0].hottest == heated[1].hottest > 38
