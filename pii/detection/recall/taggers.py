"""Running a token-classification model: as an int8 graph, or through transformers."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import BertWordPieceTokenizer, Tokenizer

from pii.base.errors import RecallError
from pii.detection.recall.checkpoint import read_config
from pii.detection.recall.int8 import converted

Ids = NDArray[np.int64]
Scores = NDArray[np.float32]

_MOST_WORKERS = 8


@dataclass(frozen=True)
class Tagger:
    tokenizer: Tokenizer
    logits: Callable[[Ids], Scores]  # for texts of one length, so there is no padding to mask
    workers: int  # threads that may call `logits` at once


def int8_tagger(folder: Path) -> Tagger:
    """Needs neither torch nor transformers."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # A batch for each core is faster than all cores on one batch, above all on a busy machine.
    options.intra_op_num_threads = 1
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

    lowercase = read_config(folder / "tokenizer_config.json").get("do_lower_case", True)
    pieces = BertWordPieceTokenizer(str(folder / "vocab.txt"), lowercase=lowercase)
    return Tagger(Tokenizer.from_str(pieces.to_str()), logits, min(_cores(), _MOST_WORKERS))


def float_tagger(folder: Path) -> Tagger:
    import torch
    import transformers

    quiet_transformers()
    model, report = transformers.AutoModelForTokenClassification.from_pretrained(
        folder, local_files_only=True, output_loading_info=True, dtype=torch.float32
    )
    if report["missing_keys"]:
        raise RecallError(f"{folder} lacks some of the weights of a token-classification model.")
    model.eval()

    def logits(ids: Ids) -> Scores:
        with torch.inference_mode():
            return np.asarray(model(input_ids=torch.from_numpy(ids)).logits)

    loaded = transformers.AutoTokenizer.from_pretrained(folder, local_files_only=True)
    return Tagger(loaded.backend_tokenizer, logits, workers=1)


def quiet_transformers() -> None:
    """Its reports and progress bars would land in the middle of ours."""
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()


def _cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1
