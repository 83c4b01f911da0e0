"""The training loop. It saves as it goes, and carries on where it was stopped."""

import random
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from transformers import BertForTokenClassification

from model.batches import Window, batched, tensors
from model.examples import LABELS
from pii.base.files import atomic_file
from pii.detection.recall.pieces import PADDING

_RATE = 2e-4
_WARM_UP = 0.12  # of the first round
_BATCHES_A_STEP = 2  # one batch holds texts of one length, and so mostly of one source
_SAVE_EVERY = 100  # steps


def untrained(base: Path) -> Any:
    # Dropout in every layer costs a third of the speed on a processor, so only the input has it.
    network = BertForTokenClassification.from_pretrained(
        base,
        num_labels=len(LABELS),
        attn_implementation="eager",
        hidden_dropout_prob=0.0,
        attention_probs_dropout_prob=0.0,
    )
    network.bert.embeddings.dropout.p = 0.1
    # Frozen, they keep the words of languages that the training text lacks in line with the rest.
    network.bert.embeddings.word_embeddings.weight.requires_grad = False
    # Where a source leaves a word's kind open, the model keeps to what it already believes.
    network.classifier.bias.data[0] = 5.0
    return network


def trained_weights(network: Any) -> dict[str, Any]:
    return {name: x for name, x in network.named_parameters() if x.requires_grad}


def train(
    base: Path, draw: Callable[[int], list[Window]], rounds: int, seed: int, checkpoint: Path
) -> Any:
    """`draw` gives a round's windows, and has to give the same ones when it is asked again."""
    torch.manual_seed(seed)
    network = untrained(base).train()
    weights = trained_weights(network)
    optimizer = torch.optim.AdamW(weights.values(), _RATE, betas=(0.9, 0.98), fused=True)
    done = (0, 0)  # the round and step that come next
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        network.load_state_dict(saved["weights"], strict=False)
        optimizer.load_state_dict(saved["optimizer"])
        done = saved["done"]
    for round in range(done[0], rounds):
        batches = batched(draw(round), random.Random(f"{seed} {round}"))
        steps = len(batches) // _BATCHES_A_STEP
        losses, began = [], time.monotonic()
        for step in range(done[1], steps):
            torch.manual_seed(hash((seed, round, step)))
            optimizer.param_groups[0]["lr"] = _RATE * _share(round + step / steps, rounds)
            for rows in batches[step::steps][:_BATCHES_A_STEP]:
                loss = _loss(network, rows)
                loss.backward()
                losses.append(loss.item())
            torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            done = (round, step + 1) if step + 1 < steps else (round + 1, 0)
            if done[1] % _SAVE_EVERY == 0:
                state = {"weights": weights, "optimizer": optimizer.state_dict(), "done": done}
                with atomic_file(checkpoint) as file:
                    torch.save(state, file)
                mean, minutes = sum(losses) / len(losses), (time.monotonic() - began) / 60
                where = f"round {round + 1} of {rounds}, step {step + 1} of {steps}"
                print(f"{where}: loss {mean:.4f} after {minutes:.1f} minutes", flush=True)
                losses.clear()
    return network.eval()


def _share(progress: float, rounds: int) -> float:
    """Of the full rate: it rises, holds to the end of the first round, and then falls to zero."""
    if progress < 1:
        return min(1.0, (progress + 1e-3) / _WARM_UP)
    return (rounds - progress) / (rounds - 1)


def _loss(network: Any, rows: list[Window]) -> Any:
    """The surprise at all of a piece's right labels together, so an open kind is no mistake."""
    ids, right, weights = map(torch.from_numpy, tensors(rows))
    with torch.autocast("cpu", dtype=torch.bfloat16):
        logits = network(ids, attention_mask=ids != PADDING).logits
    chances = logits.float().log_softmax(-1).masked_fill(~right, -torch.inf)
    return -(chances.logsumexp(-1) * weights).sum() / weights.sum().clamp(min=1)
