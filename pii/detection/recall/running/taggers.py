"""A tagger runs a token-classification model, either as an int8 graph or through transformers."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pii.base.errors import RecallError
from pii.detection.recall.checkpoint import is_own, read_config, tokenizer_folder
from pii.detection.recall.installing.int8 import converted
from pii.detection.recall.pieces import END, START, LinePieces, Pieces

Ids = NDArray[np.int64]
Scores = NDArray[np.float32]

_MOST_WORKERS = 8


@dataclass(frozen=True)
class Tagger:
    cut: Callable[[str], Pieces]
    around: tuple[list[int], list[int]]  # the ids that go before and after a text
    logits: Callable[[Ids], Scores]  # for texts of one length, so there is no padding to mask
    workers: int  # threads that may call `logits` at once


def int8_tagger(folder: Path) -> Tagger:
    """Needs neither torch nor transformers."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # Windows' own event tracing ignores the variable
    options = onnxruntime.SessionOptions()
    # A batch for each core is faster than all cores on one batch, above all on a busy machine.
    options.intra_op_num_threads = 1
    # It would fuse the graph's steps into operators that are several times slower than the steps.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.log_severity_level = 4
    providers = ["CPUExecutionProvider"]
    graph = converted(folder)
    try:
        session = onnxruntime.InferenceSession(graph, options, providers)
    except Exception:  # its errors share no base class
        graph.unlink()  # a damaged file in the cache folder is simply made again
        session = onnxruntime.InferenceSession(converted(folder), options, providers)

    def logits(ids: Ids) -> Scores:
        positions = np.tile(np.arange(ids.shape[1], dtype=np.int64), (len(ids), 1))
        return np.asarray(session.run(None, {"ids": ids, "positions": positions})[0])

    workers = min(_cores(), _MOST_WORKERS)
    if is_own(folder):
        cut = LinePieces(tokenizer_folder(folder) or folder)
        return Tagger(cut, ([START], [END]), logits, workers)
    from tokenizers import BertWordPieceTokenizer

    lowercase = read_config(folder / "tokenizer_config.json").get("do_lower_case", True)
    pieces = BertWordPieceTokenizer(str(folder / "vocab.txt"), lowercase=lowercase)
    return _with_tokenizer(pieces, logits, workers)


def float_tagger(folder: Path) -> Tagger:
    import torch
    import transformers

    quiet_transformers()
    # A model that was published in half its size would only double its memory.
    is_halved = read_config(folder / "config.json").get("dtype") == "bfloat16"
    dtype = torch.bfloat16 if is_halved else torch.float32
    model, report = transformers.AutoModelForTokenClassification.from_pretrained(
        folder, local_files_only=True, output_loading_info=True, dtype=dtype
    )
    if report["missing_keys"]:
        raise RecallError(f"{folder} lacks some of the weights of a token-classification model.")
    model.eval()

    def logits(ids: Ids) -> Scores:
        with torch.inference_mode():
            return np.asarray(model(input_ids=torch.from_numpy(ids)).logits.float())

    loaded = transformers.AutoTokenizer.from_pretrained(folder, local_files_only=True)
    return _with_tokenizer(loaded.backend_tokenizer, logits, workers=1)


def _with_tokenizer(tokenizer: Any, logits: Callable[[Ids], Scores], workers: int) -> Tagger:
    def cut(text: str) -> Pieces:
        encoding = tokenizer.encode(text, add_special_tokens=False)
        return Pieces(encoding.ids, encoding.offsets)

    tokenizer.no_truncation()
    tokenizer.no_padding()
    sample = tokenizer.encode("a")
    plain = [at for at, special in enumerate(sample.special_tokens_mask) if not special]
    return Tagger(cut, (sample.ids[: plain[0]], sample.ids[plain[-1] + 1 :]), logits, workers)


def quiet_transformers() -> None:
    """Its reports and progress bars would land in the middle of ours."""
    from huggingface_hub import constants
    from transformers.utils import logging

    # A program that imported the hub's client before Hushmark has had its switch read already.
    constants.HF_HUB_DISABLE_TELEMETRY = True
    logging.set_verbosity_error()
    logging.disable_progress_bar()


def _cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1
