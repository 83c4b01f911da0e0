"""Real models for tests. `python -m tests.support.models` prepares them ahead of a run.

Import the fixtures that a test module needs: `from tests.support.models import ner  # noqa: F401`.
"""

import os
import random
import re
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

import platformdirs
import pytest
from filelock import FileLock

from pii.detection.recall import checkpoint
from pii.detection.recall.catalog import GLINER_LABELS, installed_model
from pii.detection.recall.installing.install import install
from pii.detection.recall.running.spans import SpanExaminer

HUB_MODEL = "dslim/bert-base-NER"
BACKBONE = "sentence-transformers/all-MiniLM-L6-v2"
CACHE = platformdirs.user_cache_path("hushmark-tests")
CHECKPOINT = CACHE / "gliner-test-1"

SENTENCES = (
    "Please thank {person} for the report.",
    "{person} works at {organization} in {location}.",
    "The form was signed by {person}.",
    "Send the parcel to {person} at {address}.",
    "We met {person} and {person} on Monday.",
    "The invoice from {organization} is overdue.",
    "{person} moved to {location} last year.",
    "Dear {person}, your order has shipped.",
    "The last word went to {person}, who agreed.",
    "Our office is at {address}.",
)
FILLERS = (
    "The committee went over the plan and agreed that nothing needs to change yet.",
    "Nothing else was discussed.",
    "It rained all week, so the work was late.",
    "Ask it about the budget before noon.",
)


@cache
def _installed(name):
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(CACHE / "ner.lock"):
        return install(name, lambda name, done, total: None).model.name


def own_model():
    """The default model's name, once it is installed."""
    return _installed(checkpoint.OWN_MODEL)


def hub_model():
    """The same for a token classifier that somebody else trained, which reads English alone."""
    return _installed(HUB_MODEL)


@cache
def gliner_checkpoint():
    """The folder of a small GLiNER checkpoint. It proves the plumbing, not the quality."""
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(CACHE / "gliner.lock"):
        if not CHECKPOINT.is_dir():
            # In a process of its own, so that the tests do not keep its memory.
            command = [sys.executable, "-c", "from tests.support.models import train; train()"]
            # Threads that spin while they wait make training ten times slower on a busy machine.
            environment = os.environ | {"OMP_WAIT_POLICY": "PASSIVE"}
            subprocess.run(
                command, check=True, cwd=Path(__file__).parents[2], env=environment, stdout=2
            )
    return CHECKPOINT


def ner_environment():
    return {"PII_RECALL": "ner", "NER_MODEL": own_model()}


def gliner_environment():
    return {"PII_RECALL": "gliner", "GLINER_MODEL": str(gliner_checkpoint())}


@cache
def ner_examiner():
    """Loaded once for all the tests of a process."""
    return SpanExaminer(installed_model(own_model()))


@cache
def hub_examiner():
    return SpanExaminer(installed_model(hub_model()))


@cache
def gliner_examiner():
    return SpanExaminer(installed_model(str(gliner_checkpoint())))


@pytest.fixture
def ner(monkeypatch):
    """Runs use the default model."""
    for name, value in ner_environment().items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def gliner(monkeypatch):
    """Runs use the GLiNER test checkpoint."""
    for name, value in gliner_environment().items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def no_models(monkeypatch, tmp_path_factory):
    """No model is installed, in this process or its children. Gives the empty hub cache."""
    from huggingface_hub import constants

    empty = tmp_path_factory.mktemp("hub")
    monkeypatch.setenv("HF_HUB_CACHE", str(empty))
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(empty))
    monkeypatch.setattr(checkpoint, "RESOURCES", empty)
    return empty


def train():
    import torch
    from faker import Faker
    from gliner import GLiNER, GLiNERConfig

    Faker.seed(1)
    random.seed(1)
    torch.manual_seed(1)
    fake = Faker(["en_US", "en_GB", "de_DE"])
    examples = [_example(fake) for _ in range(2400)]
    config = GLiNERConfig(model_name=BACKBONE, hidden_size=128, max_width=12, dropout=0.1)
    model = GLiNER.from_config(config)
    with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
        model.train_model(
            examples,
            None,
            output_dir=scratch,
            max_steps=300,
            learning_rate=1e-4,
            others_lr=1e-3,
            use_cpu=True,
            dataloader_num_workers=0,
            save_strategy="no",
            logging_steps=100,
            disable_tqdm=True,
        )
        model.save_pretrained(Path(scratch, "model"), safe_serialization=True)
        Path(scratch, "model").rename(CHECKPOINT)


def _example(fake):
    makers = {
        "person": lambda: f"{fake.first_name()} {fake.last_name()}",
        "organization": lambda: f"{fake.last_name()} {random.choice(['Ltd', 'Group', 'Freight'])}",
        "location": fake.city,
        "address": fake.street_address,
    }
    sentences = [random.choice(SENTENCES), *random.sample(FILLERS, random.choice([0, 0, 1, 2]))]
    random.shuffle(sentences)
    words, spans = [], []
    for number, part in enumerate(re.split(r"\{(\w+)\}", " ".join(sentences))):
        new = re.findall(r"\w+(?:-\w+)*|\S", makers[part]() if number % 2 else part)
        if number % 2:
            spans.append([len(words), len(words) + len(new) - 1, part])
        words += new
    return {"tokenized_text": words, "ner": spans, "ner_labels": list(GLINER_LABELS)}


if __name__ == "__main__":
    own_model()
    hub_model()
    print(gliner_checkpoint())
