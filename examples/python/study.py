import ladder

problem = ladder.Problem(
    "axpy",
    parameters={"n": 1000, "a": 2.0},
    inputs={"x": ["n"], "y": ["n"]},
    outputs={"z": ["n"]},
    cases={"small": {"n": 1 << 16}, "large": {"n": 1 << 26}},
)


@problem.reference
def reference(a, x, y):
    return a * x + y


@problem.variant("numpy", change="NumPy, on one core")
def numpy(a, x, y):
    return a * x + y


kernel = ladder.Kernel("kernels.cu", "one_each")


@problem.variant("cuda", knobs={"block": [256, 128, 512]}, kernels={"one_each": kernel})
def naive(one_each, a, x, y, z, n, block):
    one_each((n + block - 1) // block, block, a, x, y, z, n)


if __name__ == "__main__":
    ladder.main(problem)
