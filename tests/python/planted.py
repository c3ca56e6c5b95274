"""Wrong variants, each named for what must be in its row's reason, beside honest ones."""

import importlib.util

import numpy as np

import ladder

problem = ladder.Problem(
    "doubling", parameters={"n": 1 << 16}, inputs={"x": ["n"]}, outputs={"y": ["n"]}
)
problem.reference(lambda x: 2 * x)
REASONS = {}


def plant(arrays, reason="", **options):
    def add(function):
        where = "cpu" if arrays == "numpy" or options.get("cpu") else "gpu"
        name = f"{where}_{arrays}_{function.__name__}"
        REASONS[name] = reason
        return problem.variant(arrays, name=name, **options)(function)

    return add


def plant_in(arrays, **options):
    def library():
        return importlib.import_module(arrays)

    @plant(arrays, **options)
    def fills(x, y):
        y[:] = x * 2

    @plant(arrays, **options)
    def returns(x):
        return x * 2

    # Its neighbours' temporaries have just held the answer.
    @plant(arrays, "y[", **options)
    def unwritten(x):
        return library().empty_like(x)

    @plant(arrays, "on new inputs", prepare=True, **options)
    def stale(x):
        answer = x * 2
        return lambda: answer + 0

    @plant(arrays, "changed input 'x'", **options)
    def changes_input(x):
        x *= 2
        return x + 0

    @plant(arrays, "only a view of 'x'", **options)
    def returns_input(x):
        return x

    @plant(arrays, "not a contiguous array", **options)
    def returns_view(x):
        return library().stack([x * 2, x], 1)[:, 0]

    @plant(arrays, "1 / 0", **options)
    def raises(x):
        return x * (1 / 0)


plant_in("numpy")
plant_in("torch", cpu=True)
plant_in("torch")
plant_in("cupy")

for cpu in (True, False):

    @plant("jax", cpu=cpu, prepare=True)
    def compiled():
        import jax

        return jax.jit(lambda x: x * 2)

    @plant("jax", "y[", cpu=cpu)
    def triples(x):
        return x * 3


@plant("numpy", "float64, not float32")
def widens(x):
    return x * np.float64(2)


@plant("numpy", "not an array of NumPy")
def lazy(x):
    return type("Lazy", (), {"__array__": lambda *_, **__: x * 2})()


@plant("numpy", "did not return within")
def endless(y, _calls=[]):  # noqa: B006
    while _calls:
        pass
    _calls.append(1)


@plant("numpy", "neither takes nor returns 'y'")
def forgets(x):
    x * 2


@plant("numpy", "SystemExit")
def exits():
    raise SystemExit(0)


@plant("numpy", "crashed")
def segfault():
    import ctypes

    ctypes.string_at(8)


def doubled(x):
    return x + x


plant("torch", graph=True)(doubled)
plant("cupy", graph=True)(doubled)


def on_side_stream(join):
    import torch

    side = torch.cuda.Stream()

    def launch(x, y):
        y.copy_(x)
        if join:
            side.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(side):
            torch.cuda._sleep(400_000 * join)
            y *= 2

    return launch


@plant("torch", "y[", prepare=True)
def races():
    return on_side_stream(join=False)


@plant("torch", prepare=True)
def hides_on_side_stream():
    return on_side_stream(join=True)


KERNELS = {name: ladder.Kernel("planted.cu", name) for name in ("twice", "stray", "forever")}


@plant("cuda", kernels=KERNELS)
def kernel(twice, x, y, n):
    twice(n // 256, 256, x, y, n)


@plant("torch", kernels=KERNELS)
def kernel_on_tensors(twice, x, y, n):
    twice((n // 256,), [256, 1], x, y, n)


@plant("cuda", "argument 3 of the kernel is 'int'", kernels=KERNELS)
def too_wide(twice, x, y, n):
    twice(n // 256, 256, x, y, n + 2**32)


@plant("torch", "argument 1 of the kernel is 'float const*'", kernels=KERNELS)
def other_type(twice, x, y, n):
    twice(n // 256, 256, x.double(), y, n)


@plant("cuda", "illegal memory access", kernels=KERNELS)
def illegal_address(stray, y):
    stray(1, 1, y)


@plant("cuda", "did not return within", kernels=KERNELS)
def endless_kernel(forever, y, _calls=[]):  # noqa: B006
    forever(1, 1, y, bool(_calls))
    _calls.append(1)


if __name__ == "__main__":
    ladder.main(problem)
