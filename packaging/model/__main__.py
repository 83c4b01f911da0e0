"""python -m model DATA: trains hushmark-1, and writes it into resources/."""

import argparse
import json
from pathlib import Path
from typing import Any

from safetensors.numpy import save_file

from model.batches import WINDOW
from model.examples import LABELS
from model.mix import Mix
from model.train import train, trained_weights
from pii.base.paths import RESOURCES
from pii.detection.recall.checkpoint import BASE_MODEL, OWN_MODEL
from pii.detection.recall.installing.install import install_base
from pii.detection.recall.installing.integers import SCALES, quantized
from pii.detection.recall.pieces import LinePieces

SEED = 1
ROUNDS = 4


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds labelled/ and training/")
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--checkpoint", type=Path, default=Path("build/model/checkpoint.pt"))
    parser.add_argument("--to", type=Path, default=RESOURCES / OWN_MODEL)
    args = parser.parse_args()
    base = install_base(lambda done, total: None)
    mix = Mix(args.data, LinePieces(base), args.seed)
    write(train(base, mix.draw, ROUNDS, args.seed, args.checkpoint), args.to)


def write(network: Any, folder: Path) -> None:
    """Only what was trained, with the layers' matrices as the very integers that will run."""
    arrays: dict[str, Any] = {}
    for name, weight in trained_weights(network).items():
        array = weight.detach().numpy()
        if ".encoder." in name and array.ndim == 2:
            arrays[name], arrays[name + SCALES] = quantized(array)
        else:
            arrays[name] = array[: WINDOW + 2] if "position_embeddings" in name else array
    config = {
        "hushmark_base": BASE_MODEL,
        "id2label": dict(enumerate(LABELS)),
        "max_position_embeddings": WINDOW + 2,
        **{
            key: getattr(network.config, key)
            for key in ("num_hidden_layers", "num_attention_heads", "layer_norm_eps")
        },
    }
    folder.mkdir(parents=True, exist_ok=True)
    save_file(arrays, folder / "model.safetensors")
    (folder / "model.safetensors").chmod(0o644)  # it is made private, and others have to install it
    (folder / "config.json").write_text(json.dumps(config, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
