"""The separable form of the source, on real and imaginary parts, under `torch.compile`.

The coefficients are a thousand complex operations a step, which `torch.compile` does not take. They
are traced into one kernel for PyTorch's run-time compiler.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor

import ladder

problem = ladder.join("teukolsky")


COMPLEX = """
struct C { double re, im; __device__ C(double x, double y = 0) : re(x), im(y) {} };
__device__ C operator+(C x, C y) { return {x.re + y.re, x.im + y.im}; }
__device__ C operator*(C x, C y) { return {x.re * y.re - x.im * y.im, x.re * y.im + x.im * y.re}; }
__device__ C operator*(C x, double y) { return {x.re * y, x.im * y}; }
__device__ C operator*(double x, C y) { return y * x; }
__device__ C operator/(double x, C y) { return C(y.re, -y.im) * (x / (y.re * y.re + y.im * y.im)); }
"""


class Symbol:
    """A value in the C++ that is being written to `lines`."""

    def __init__(self, lines: list[str], expression: str) -> None:
        self.lines, self.name = lines, f"v{len(lines)}"
        lines.append(f"const auto {self.name} = {expression};")

    def applied(self, form: str, other: Any = 0) -> "Symbol":
        if isinstance(other, Symbol):
            text = other.name
        else:
            text = f"C({other.real}, {other.imag})" if other.imag else repr(float(other.real))
        return Symbol(self.lines, form.format(self.name, text))

    def __add__(self, other: Any) -> "Symbol":
        return self if other == 0 else self.applied("{} + {}", other)

    def __mul__(self, other: Any) -> Any:
        return 0 if other == 0 else self.applied("{} * {}", other)

    def __sub__(self, other: Any) -> "Symbol":
        return self.__add__(other * -1)

    def __pow__(self, n: int) -> Any:
        factor: Any = self if n > 0 else self.applied("1.0 / {}")
        return math.prod([factor] * abs(n))

    __radd__ = __add__
    __rmul__ = __mul__


class Jet:
    """A value with its first two time derivatives."""

    def __init__(self, value: Any, first: Any = 0, second: Any = 0) -> None:
        self.value, self.first, self.second = value, first, second

    def chain(self, outer: Any, slope: Any, curvature: Any) -> "Jet":
        return Jet(outer, slope * self.first, curvature * self.first**2 + slope * self.second)

    def __add__(self, other: Any) -> "Jet":
        g = other if isinstance(other, Jet) else Jet(other)
        return Jet(self.value + g.value, self.first + g.first, self.second + g.second)

    def __mul__(self, other: Any) -> "Jet":
        f, g = self, other if isinstance(other, Jet) else Jet(other)
        second = f.second * g.value + 2 * f.first * g.first + f.value * g.second
        return Jet(f.value * g.value, f.first * g.value + f.value * g.first, second)

    def __sub__(self, other: Any) -> "Jet":
        return self.__add__(other * -1)

    def __pow__(self, n: int) -> "Jet":
        x = self.value
        return self.chain(x**n, n * x ** (n - 1), n * (n - 1) * x ** (n - 2))

    __radd__ = __add__
    __rmul__ = __mul__


def coefficients(orbit: list[Symbol], given: dict[str, Any]) -> list[Symbol]:
    """C00, C10, C01, C20, C11 and C02, in the symbols of docs/teukolsky.md."""
    M, a, nmu, mm, E, lz = (given[name] for name in ("M", "a", "nmu", "mm", "E", "lz"))
    rp, tp, phip, r1, r2, r3, t1, t2, t3, p1, p2 = orbit
    r, drdt, dthdt, theta = Jet(rp, r1, r2), Jet(r1, r2, r3), Jet(t1, t2, t3), Jet(tp, t1, t2)
    sine, cosine = tp.applied("::sin({})"), tp.applied("::cos({})")
    turn = phip.applied("C(::cos({0}), -::sin({0}))")
    mode = turn ** int(mm) if mm else phip.applied("C(1)")
    s, c = theta.chain(sine, cosine, -1 * sine), theta.chain(cosine, -1 * sine, -1 * cosine)
    w2 = r * r + a * a
    Delta = w2 - 2 * M * r
    rho, rhob = (1j * a * c - r) ** -1, (-1j * a * c - r) ** -1
    P = E * w2 - a * lz
    V = w2 * P * Delta**-1 - a * (a * E * s * s - lz)
    U, X = P + V * drdt, V * dthdt + 1j * (a * E * s - lz * s**-1)
    W = Jet(phip, p1, p2).chain(mode, -1j * mm * mode, -mm * mm * mode) * (V * s) ** -1

    b, D1, q = 1j * a * s, 2 * (r - M), 4 * rho**2 + rhob**2
    k = 2 * D1 + 1j * a * mm
    A1, B1 = (c - mm) * s**-1 + b * (6 * rho - rhob), k + Delta * (6 * rho + rhob)
    A2, B2 = A1 - b * rhob, B1 + Delta * rhob
    Jt = (
        2 * U * ((w2 * A2 + b * B2) * X - b * A1 * U)
        - (2 * (w2 * B1 + Delta * r) - D1 * w2) * X * X
    )
    Jr, Jh = 2 * Delta * X * (B1 * X - A2 * U), U * ((2 * A1 - c * s**-1) * U - 2 * B2 * X)
    H1 = (1 + c * c - 2 * mm * c) * s**-2 - A1 * A1 - b * b * q
    H2, H3 = 2 * A2 * B2 + 8 * b * Delta * rho**2, D1 * k - B1 * B1 - Delta * (Delta * q + 4)
    G, Y = nmu / (16 * np.pi) * W * rho**4 * rhob**2, w2 * X - b * U
    Z, Yr, Yh = G * Y, -1 * Delta * X - drdt * Y, U - dthdt * Y
    return [
        (G * (H1 * U * U + H2 * U * X + H3 * X * X)).value + (G * Jt).first - (Z * Y).second,
        (G * (Jr - drdt * Jt)).value - 2 * (Z * Yr).first - r2 * (Z * Y).value,
        (G * (Jh - dthdt * Jt)).value - 2 * (Z * Yh).first - t2 * (Z * Y).value,
        -1 * (G * Yr * Yr).value,
        -2 * (G * Yr * Yh).value,
        -1 * (G * Yh * Yh).value,
    ]


def coefficients_code(given: dict[str, Any]) -> str:
    """A thread for each step writes its six, into an array of [6, steps]."""
    lines = [
        "const int step = blockIdx.x * blockDim.x + threadIdx.x;",
        "if (step >= steps) return;",
    ]
    orbit = [Symbol(lines, f"orbit[11 * step + {i}]") for i in range(11)]
    values = coefficients(orbit, given)
    lines += [f"c[{i} * steps + step] = {value.name};" for i, value in enumerate(values)]
    start = 'extern "C" __global__ void coefficients(const double* orbit, C* c, int steps) {'
    return "\n".join([COMPLEX, start, *lines, "}"])


def radial_factor(r: Any, given: dict[str, Any]) -> Any:
    M, a = given["M"], given["a"]
    d = np.sqrt((M - a) * (M + a))
    chi = a / (2 * d) * np.log((r - M - d) / (r - M + d))
    modulus = 4 * (r - M - d) * (r - M + d) / (r**3 * given["wr"] * given["wt"])
    return modulus * np.exp(-1j * given["mm"] * chi)


def gaussian(offset: Tensor, width: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    u = offset / width
    bell = (-0.5 * u * u).exp()
    return bell, -u * bell / width, (u * u - 1) * bell / (width * width)


def tabulate(
    c: Tensor, orbit: Tensor, r: Tensor, radial: Tensor, th: Tensor, constants: Tensor
) -> tuple[Tensor, ...]:
    """F as parts and as i times itself, the radial Gaussians, and the terms of each row."""
    M, a, wr, wt = constants[0], constants[1], constants[2], constants[3]
    ac, w2 = (a * th.cos())[:, None], r * r + a * a
    real = (r * r + ac * ac) / (w2 * w2 - (w2 - 2 * M * r) * (a * a - ac * ac))
    x, y = r * r - ac * ac, -2 * r * ac
    x, y = real * (x * x - y * y), real * 2 * x * y
    re, im = radial[:, 0] * x - radial[:, 1] * y, radial[:, 0] * y + radial[:, 1] * x
    h0, h1, h2 = gaussian((th - orbit[:, 1:2])[:, :, None], wt)
    c = c[:, :, None]
    terms = c[0] * h0 + c[2] * h1 + c[5] * h2, c[1] * h0 + c[4] * h1, c[3] * h0
    field = torch.stack([re, im], -1), torch.stack([-im, re], -1)
    return (*field, *gaussian(r - orbit[:, 0:1], wr), *terms)


def combine(field: Tensor, i_field: Tensor, *factors: Tensor) -> Tensor:
    """One element-wise kernel over [steps, nth, nr, 2], so that its stores are contiguous."""
    g0, g1, g2 = (g[:, None, :, None] for g in factors[:3])
    t0, t1, t2 = (t[:, :, None] for t in factors[3:])
    re = t0[..., :1] * g0 + t1[..., :1] * g1 + t2[..., :1] * g2
    im = t0[..., 1:] * g0 + t1[..., 1:] * g1 + t2[..., 1:] * g2
    return field * re + i_field * im


@problem.variant(
    "torch",
    name="torch",
    change="torch.compile, after a kernel for the coefficients",
    kind="peer",
    prepare=True,
    graph=True,
)
def prepare(
    orbit: Tensor, r: Tensor, th: Tensor, first: Tensor | None, parameters: dict[str, Any]
) -> Callable[[], Tensor]:
    torch.compiler.reset()  # Each shape gets code of its own.

    def as_parts(values: Any) -> Tensor:
        return torch.from_numpy(np.stack([values.real, values.imag], -1)).cuda()

    of_orbit = torch.cuda._compile_kernel(coefficients_code(parameters), "coefficients")
    steps = len(orbit)
    c = orbit.new_empty(6, steps, 2)
    radial = as_parts(radial_factor(r.cpu().numpy(), parameters))
    # In a tensor they are sure to stay float64 inside a kernel.
    numbers = np.array([parameters[name] for name in ("M", "a", "wr", "wt")], np.float64)
    constants = torch.from_numpy(numbers).cuda()
    offsets = torch.from_numpy(np.arange(parameters["nr"])).cuda()
    # Compiled apart, or the compiler might repeat the exponentials at every point.
    tables = torch.compile(tabulate, fullgraph=True, dynamic=False)
    product = torch.compile(combine, fullgraph=True, dynamic=False)

    def launch() -> Tensor:
        of_orbit(grid=(-(-steps // 32), 1, 1), block=(32, 1, 1), args=[orbit, c, steps])
        radii, factor = r, radial
        if first is not None:
            window = first + offsets
            radii, factor = r[window], radial[window]
        parts = product(*tables(c, orbit, radii, factor, th, constants))
        return torch.view_as_complex(parts.contiguous())

    return launch


if __name__ == "__main__":
    ladder.main(problem)
