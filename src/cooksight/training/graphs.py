"""PyTorch networks as static ONNX graphs: in float32, in int8, or with hybrid fp16 and int8 weights."""

import logging
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from onnxruntime import quantization
from torch import Tensor, nn

from cooksight.images import Array

LARGE_MATRIX = 200_000


def to_onnx(network: nn.Module, example: dict[str, Tensor], results: Sequence[str], path: Path) -> None:
    with _quiet():
        torch.onnx.export(
            network.eval(), tuple(example.values()), path, input_names=list(example), output_names=list(results),
            opset_version=18, external_data=False, verbose=False,
        )  # fmt: skip
    graph = onnx.load(path)
    for part in (graph.graph, *graph.graph.node, *graph.graph.value_info):
        del part.metadata_props[:]  # stack traces, with the paths of whoever exported
    onnx.save(graph, path)


def to_int8(network: nn.Module, inputs: dict[str, Tensor], results: Sequence[str], path: Path) -> None:
    """Weights and activations, calibrated on the batches in `inputs`."""
    floats = path.with_suffix(".float.onnx")
    to_onnx(network, {name: batch[:1].contiguous() for name, batch in inputs.items()}, results, floats)
    with _quiet():
        quantization.quantize_static(
            floats,
            path,
            _Calibration(inputs),
            per_channel=True,
            reduce_range=True,
            activation_type=quantization.QuantType.QUInt8,
        )


def to_hybrid(
    network: nn.Module, example: dict[str, Tensor], results: Sequence[str], path: Path, small_kernels: bool = False
) -> None:
    """Kernels in fp16 and large matrices in int8. Activations stay floats: GroupNorm and SiLU fare badly in int8.

    With `small_kernels` the kernels are in int8 too, and become floats once, when the graph is opened.
    """
    to_onnx(network, example, results, path)
    model = onnx.load(path)
    for weight in list(model.graph.initializer):
        values, name, stored = numpy_helper.to_array(weight), weight.name, f"{weight.name}.stored"
        if small_kernels and values.ndim > 1 and values.size > 1000:
            steps = np.abs(values).max(axis=tuple(range(1, values.ndim)), keepdims=True).clip(1e-12) / 127
            model.graph.initializer.append(numpy_helper.from_array(steps, f"{name}.steps"))
            small = np.rint(values / steps).astype(np.int8)
            model.graph.node.insert(0, helper.make_node("Mul", [f"{name}.whole", f"{name}.steps"], [name]))
            node = helper.make_node("Cast", [stored], [f"{name}.whole"], to=weight.data_type)
        elif values.ndim == 4 and values.dtype == np.float32:
            small, node = values.astype(np.float16), helper.make_node("Cast", [stored], [name], to=weight.data_type)
        elif values.ndim == 2 and values.size >= LARGE_MATRIX:
            steps = np.abs(values).max(axis=1).clip(1e-12) / 127
            model.graph.initializer.append(numpy_helper.from_array(steps, f"{name}.steps"))
            small = np.rint(values / steps[:, None]).astype(np.int8)
            node = helper.make_node("DequantizeLinear", [stored, f"{name}.steps"], [name], axis=0)
        else:
            continue
        weight.CopyFrom(numpy_helper.from_array(small, stored))
        model.graph.node.insert(0, node)
    onnx.save(model, path)


def operators(path: Path) -> list[str]:
    return sorted({node.op_type for node in onnx.load(path).graph.node})


class _Calibration(quantization.CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, inputs: dict[str, Tensor]) -> None:
        rows = zip(*inputs.values(), strict=True)
        self._feeds = (
            {name: x[None].contiguous().numpy() for name, x in zip(inputs, row, strict=True)} for row in rows
        )

    def get_next(self) -> dict[str, Array] | None:
        return next(self._feeds, None)


@contextmanager
def _quiet() -> Iterator[None]:
    """The exporter and the quantiser both give advice that is meant for us, not for the user."""
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(logging.NOTSET)
