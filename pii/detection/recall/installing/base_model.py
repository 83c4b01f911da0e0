"""Hushmark's own model takes its word embeddings and tokenizer unchanged from a public model.

Those parts are not trained, so they come from the hub and are not shipped.
"""

import hashlib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pii.base.errors import RecallError
from pii.detection.recall.checkpoint import BASE_FILES, EMBEDDINGS, tokenizer_folder
from pii.detection.recall.installing.integers import SCALES, quantized

WORDS = "bert.embeddings.word_embeddings.weight"
_ROWS = 8192  # at a time, since all of them in floating point would double a run's memory


def check_base(folder: Path) -> None:
    """With other embeddings the trained layers would still run, and silently find less."""
    for name, expected in BASE_FILES.items():
        with (folder / name).open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != expected:
                raise RecallError(
                    f"{folder / name} is not the file that the model was trained with. "
                    "Install the model again."
                )


def base_embeddings(model: Path) -> dict[str, NDArray[np.generic]]:
    """As integers and their scales: from an exported model's own file, or from the base model."""
    from safetensors import safe_open
    from safetensors.numpy import load_file

    if (model / EMBEDDINGS).is_file():
        return load_file(model / EMBEDDINGS)
    base = tokenizer_folder(model)
    assert base
    check_base(base)
    with safe_open(base / "model.safetensors", "np") as file:
        table = file.get_slice(WORDS.removeprefix("bert."))
        count = table.get_shape()[0]
        parts = [
            quantized(table[at : min(at + _ROWS, count)], 127) for at in range(0, count, _ROWS)
        ]
    integers, scales = zip(*parts, strict=True)
    return {WORDS: np.concatenate(integers), WORDS + SCALES: np.concatenate(scales)}
