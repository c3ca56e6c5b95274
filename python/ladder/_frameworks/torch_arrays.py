import functools
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from operator import attrgetter
from typing import Any

import numpy as np
import torch

from ladder._core import Array
from ladder._errors import Unsupported
from ladder._frameworks.base import Framework, Launch

Setting = tuple[Callable[[], Any], Callable[[Any], Any]]


def _attribute(owner: Any, name: str) -> Setting:
    return lambda: getattr(owner, name), lambda value: setattr(owner, name, value)


_cuda, _matmul, _cudnn = torch.backends.cuda, torch.backends.cuda.matmul, torch.backends.cudnn
# The older switches for TF32 come first, since they also set the newer.
_SETTINGS: dict[str, Setting] = {
    "gradients": (torch.is_grad_enabled, torch.set_grad_enabled),
    "dtype": (torch.get_default_dtype, torch.set_default_dtype),
    "deterministic": (
        torch.are_deterministic_algorithms_enabled,
        torch.use_deterministic_algorithms,
    ),
    "device": (torch.get_default_device, torch.set_default_device),
    "anomalies": (torch.is_anomaly_enabled, torch.set_anomaly_enabled),
    **{
        f"autocast_{device}_{get.__name__}": (
            functools.partial(get, device),
            functools.partial(put, device),
        )
        for device in ("cpu", "cuda")
        for get, put in (
            (torch.is_autocast_enabled, torch.set_autocast_enabled),
            (torch.get_autocast_dtype, torch.set_autocast_dtype),
        )
    },
    **{
        kind: (getattr(_cuda, f"{kind}_sdp_enabled"), getattr(_cuda, f"enable_{kind}_sdp"))
        for kind in ("flash", "mem_efficient", "math", "cudnn")
    },
    "mkldnn": _attribute(torch.backends.mkldnn, "enabled"),
    "cudnn_enabled": _attribute(_cudnn, "enabled"),
    "matmul": (torch.get_float32_matmul_precision, torch.set_float32_matmul_precision),
    "cudnn_tf32": _attribute(_cudnn, "allow_tf32"),
    "cudnn_benchmark": _attribute(_cudnn, "benchmark"),
    "fp16_sums": _attribute(_matmul, "allow_fp16_reduced_precision_reduction"),
    "bf16_sums": _attribute(_matmul, "allow_bf16_reduced_precision_reduction"),
    "all_fp32": _attribute(torch.backends, "fp32_precision"),
    "matmul_fp32": _attribute(_matmul, "fp32_precision"),
    "conv_fp32": _attribute(getattr(_cudnn, "conv", None), "fp32_precision"),
}
_DTYPES = {name: value for name, value in vars(torch).items() if isinstance(value, torch.dtype)}
_external_stream = functools.cache(torch.cuda.ExternalStream)


def _read(setting: Setting) -> Any:
    # PyTorch has either kind of switch, and refuses to tell the older once the newer is used.
    with suppress(AttributeError, RuntimeError):
        return setting[0]()


class PyTorch(Framework):
    title = "PyTorch"
    probes = (
        attrgetter("dtype"),
        attrgetter("shape"),
        torch.Tensor.get_device,
        torch.Tensor.is_contiguous,
        torch.Tensor.is_conj,
        torch.Tensor.is_neg,
    )
    address = staticmethod(torch.Tensor.data_ptr)

    def view(self, array: Array) -> Any:
        return torch.from_dlpack(array)

    def settings(self) -> dict[str, Any]:
        return {name: _read(setting) for name, setting in _SETTINGS.items()}

    def restore(self, settings: dict[str, Any]) -> None:
        for name, value in settings.items():
            if value is not None and _read(_SETTINGS[name]) != value:
                _SETTINGS[name][1](value)

    def use_stream(self, stream: int) -> None:
        if not torch.cuda.is_available():
            raise Unsupported("this PyTorch cannot use the GPU")
        torch.cuda.set_stream(_external_stream(stream))

    def captured(self, launch: Launch) -> Launch:
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph, stream=torch.cuda.current_stream()):
            result = launch()

        def replay() -> Any:
            graph.replay()
            return result

        return replay

    def poison_free_memory(self) -> None:
        if not torch.cuda.is_initialized():
            return
        for segment in torch.cuda.memory_snapshot():
            for block in segment["blocks"]:
                if block["state"] == "inactive":
                    self.view(Array.at(block["address"], "uint8", [block["size"]], True)).fill_(255)
        torch.cuda.synchronize()

    def is_plain(self, array: Any) -> bool:
        return bool(array.is_contiguous()) and not (array.is_conj() or array.is_neg())

    def device(self, array: Any) -> int:
        device: int = array.get_device()
        return device

    def stream_of(self, device: int) -> Callable[[], int]:
        # As Triton does: the public function takes 3 µs.
        return int if device < 0 else functools.partial(torch._C._cuda_getCurrentRawStream, device)

    def on_device(self, device: int) -> AbstractContextManager[Any]:
        return nullcontext() if device < 0 else torch.cuda.device(device)

    def wait(self, device: int) -> None:
        if device >= 0:
            torch.cuda.synchronize(device)

    def as_numpy(self, array: Any) -> Any:
        # NumPy has no narrow floats of its own.
        narrow = array.is_floating_point() and array.element_size() < 4
        return (array.float() if narrow else array).numpy(force=True)

    def has_type(self, array: Any, dtype: str) -> bool:
        return isinstance(array, torch.Tensor) and array.dtype is _DTYPES[dtype]

    def converted(self, array: Any, dtype: str, like: Any) -> Any:
        # Through NumPy, or Python's floats would be rounded to float32.
        array = torch.as_tensor(array if hasattr(array, "dtype") else np.array(array))
        if not torch.can_cast(array.dtype, _DTYPES[dtype]):
            raise TypeError(f"{array.dtype} does not convert to {dtype}")
        return (
            array.detach().to(like.device, _DTYPES[dtype]).resolve_conj().resolve_neg().contiguous()
        )

    def allocator(self, shape: Sequence[int], dtype: str, like: Any) -> Callable[[], Any]:
        # PyTorch parses no other form as fast.
        return functools.partial(like.new_empty(0, dtype=_DTYPES[dtype]).new_empty, *shape)


FRAMEWORK = PyTorch()
