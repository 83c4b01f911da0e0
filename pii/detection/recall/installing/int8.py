"""This module builds an int8 ONNX graph of a BERT token classifier straight from its weights.

The usual export needs torch, 25 s and 2 GB. Its graph also picks one scale for a whole batch, so
that a text's result depends on its neighbours. This graph scales each token on its own.
"""

import hashlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pii.base.digests import source_digest
from pii.base.files import write_atomically
from pii.base.paths import cache_dir
from pii.detection.recall.checkpoint import is_own, read_config
from pii.detection.recall.installing.base_model import WORDS, base_embeddings
from pii.detection.recall.installing.integers import SCALES, quantized

_SOURCES = "pii/detection/recall/installing/int8.py", "pii/detection/recall/installing/integers.py"
_MICROSOFT = "com.microsoft"  # ONNX Runtime's own operators


def converted(folder: Path) -> Path:
    """The graph in the cache folder, made on first use."""
    path = cache_dir() / "models" / f"{_digest(folder)}-int8-{source_digest(*_SOURCES)[:8]}.onnx"
    if not path.is_file():
        write_atomically(path, _Graph(folder).serialized())
    return path


def _digest(folder: Path) -> str:
    """Of samples from all over the weights, so that every copy of a model shares one graph."""
    weights = folder / "model.safetensors"
    size = weights.stat().st_size
    digest = hashlib.sha256((folder / "config.json").read_bytes())
    with weights.open("rb") as file:
        for offset in range(0, size, size // 512 + 1):
            file.seek(offset)
            digest.update(file.read(4096))
    return digest.hexdigest()[:20]


class _Graph:
    """Takes `ids` and `positions` for texts of one length, and gives `logits`."""

    def __init__(self, folder: Path) -> None:
        import onnx
        from safetensors.numpy import load_file

        self._onnx = onnx
        self._config = read_config(folder / "config.json")
        self._weights = load_file(folder / "model.safetensors")
        if is_own(folder):
            self._weights |= base_embeddings(folder)
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def serialized(self) -> bytes:
        helper, types = self._onnx.helper, self._onnx.TensorProto
        hidden = self._embeddings()
        for number in range(self._config["num_hidden_layers"]):
            hidden = self._layer(hidden, f"bert.encoder.layer.{number}")
        scores = self._node("MatMul", hidden, self._weights["classifier.weight"].T)
        logits = self._node("Add", scores, self._weights["classifier.bias"])
        inputs = [
            helper.make_tensor_value_info(name, types.INT64, ["texts", "tokens"])
            for name in ("ids", "positions")
        ]
        outputs = [helper.make_tensor_value_info(logits, types.FLOAT, None)]
        graph = helper.make_graph(self._nodes, "bert", inputs, outputs, self._constants)
        operators = [helper.make_opsetid("", 23), helper.make_opsetid(_MICROSOFT, 1)]
        model = helper.make_model(graph, ir_version=11, opset_imports=operators)
        return bytes(model.SerializeToString())

    def _embeddings(self) -> str:
        positions, kinds = (
            self._weights[f"bert.embeddings.{name}_embeddings.weight"]
            for name in ("position", "token_type")
        )
        integers, scales = self._integers(WORDS, highest=127)
        words = self._node(
            "Cast", self._node("Gather", integers, "ids"), to=self._onnx.TensorProto.FLOAT
        )
        return self._add_and_norm(
            self._node("Mul", words, self._node("Gather", scales[:, None], "ids")),
            self._node("Gather", positions + kinds[0], "positions"),
            "bert.embeddings",
        )

    def _layer(self, hidden: str, name: str) -> str:
        quantized = self._quantize(hidden)
        attended = self._node(
            "Attention",
            *(
                self._dense(quantized, f"{name}.attention.self.{part}")
                for part in ("query", "key", "value")
            ),
            q_num_heads=self._config["num_attention_heads"],
            kv_num_heads=self._config["num_attention_heads"],
        )
        mixed = self._dense(self._quantize(attended), f"{name}.attention.output.dense")
        hidden = self._add_and_norm(mixed, hidden, f"{name}.attention.output")
        wide = self._dense(self._quantize(hidden), f"{name}.intermediate.dense")
        wide = self._node("Gelu", wide)
        narrow = self._dense(self._quantize(wide), f"{name}.output.dense")
        return self._add_and_norm(narrow, hidden, f"{name}.output")

    def _quantize(self, values: str) -> tuple[str, str]:
        """Each token's values as bytes, and the magnitude that they were divided by."""
        highest = self._node("ReduceMax", values, _LAST_AXIS)
        lowest = self._node("ReduceMin", values, _LAST_AXIS)
        magnitude = self._node("Max", highest, self._node("Neg", lowest))
        unit = self._node("Mul", values, self._node("Reciprocal", magnitude))
        return self._node("QuantizeLinear", unit, _STEP, _ZERO), magnitude

    def _dense(self, quantized: tuple[str, str], name: str) -> str:
        values, magnitude = quantized
        integers, scales = self._integers(f"{name}.weight")
        product = self._node(
            "MatMulIntegerToFloat", values, integers.T, _STEP, scales, _ZERO, domain=_MICROSOFT
        )
        scaled = self._node("Mul", product, magnitude)
        return self._node("Add", scaled, self._weights[f"{name}.bias"])

    def _integers(self, name: str, **options: int) -> tuple[NDArray[Any], NDArray[Any]]:
        matrix = self._weights.pop(name)
        if matrix.dtype == np.int8:
            return matrix, self._weights[name + SCALES]
        return quantized(matrix, **options)

    def _add_and_norm(self, values: str, skipped: str, name: str) -> str:
        return self._node(
            "LayerNormalization",
            self._node("Add", values, skipped),
            self._weights[f"{name}.LayerNorm.weight"],
            self._weights[f"{name}.LayerNorm.bias"],
            epsilon=self._config["layer_norm_eps"],
        )

    def _node(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [item if isinstance(item, str) else self._constant(item) for item in inputs]
        output = f"value{len(self._nodes)}"
        self._nodes.append(self._onnx.helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, array: NDArray[Any]) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(self._onnx.numpy_helper.from_array(array, name))
        return name


_LAST_AXIS = np.array([-1], np.int64)
_STEP = np.array(1 / 127, np.float32)
_ZERO = np.array(128, np.uint8)
