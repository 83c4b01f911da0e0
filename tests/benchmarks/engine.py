"""The engine and the command line, each beside its peer."""

import json
import shutil
import sys
from pathlib import Path

from pii.base.segments import Segment
from pii.detection import rules
from pii.detection.recall.catalog import GLINER_LABELS, installed_model
from tests.benchmarks import corpus_data, inputs, peers
from tests.benchmarks.measure import at_least, at_most, hushmark, peer
from tests.support import models

MB = 1_000_000


def rules_alone(scratch, data):
    for name, text, target in (
        ("prose", inputs.prose(5 * MB, data), 2),
        ("logs", inputs.logs(5 * MB), 0.5),
    ):
        (file := scratch / name).write_text(text, encoding="utf-8")
        blocks = [[Segment(chunk)] for chunk in peers.chunks(file)]
        ours, theirs = peers.timed(rules.find, blocks, repeats=5), peer("datafog", file)
        hits = sum(len(rules.find(block)) for block in blocks) / 5_000
        detail = f"{5 / ours:.1f} against {5 / theirs:.1f} MB/s, {hits:.1f} hits per KB"
        at_least(f"Rules on {name}, beside datafog-core", theirs / ours, target, detail)


def flag_mode(scratch, data):
    small, large = (_flag_log(scratch, size) for size in (10, 100))
    (scratch / "slice").write_text(inputs.logs(MB // 2))
    theirs = peer("presidio", scratch / "slice") * 200
    detail = f"{100 / large.seconds:.1f} against {100 / theirs:.3f} MB/s"
    at_least("Flag mode on 100 MB of logs, beside Presidio", theirs / large.seconds, 100, detail)
    _scaling("Logs, 10 to 100 MB", small, large)


def memory(scratch, data):
    run = _flag_log(scratch, 1_000)
    at_most("Memory, flag mode on a 1 GB log", run.megabytes, 500, " MB", f"{run.seconds:.0f} s")


def corpus(scratch, data):
    runs = []
    for steps in (54_000, 540_000):
        (home := scratch / str(steps)).mkdir()
        corpus_data.write_corpus(home / "in.jsonl", steps)
        files = "--in", home / "in.jsonl", "--out", home / "out.jsonl"
        runs.append(hushmark(home, "corpus", *files, "--mode", "flag"))
    _scaling("Corpus, 54,000 to 540,000 steps", *runs)
    at_most("Memory, flag mode on 540,000 steps", runs[1].megabytes, 500, " MB")


def rerun(scratch, data):
    small, large = (inputs.write_many_files(scratch / str(n), n) for n in (1_000, 10_000))
    few, first, again = (_sanitize(folder, "--mode", "flag") for folder in (small, large, large))
    detail = f"{again.seconds:.1f} against {first.seconds:.1f} s"
    at_least("Re-run of 10,000 files, beside the first", first.seconds / again.seconds, 5, detail)
    _scaling("Files, 1,000 to 10,000", few, first)


def sterilize(scratch, data):
    runs = {}
    for size in (50_000, 500_000):
        (file := scratch / f"{size}.txt").write_text(inputs.prose(size, data), encoding="utf-8")
        runs[size] = _sanitize(file, env=models.ner_environment())
    ours, with_bert = runs[500_000], {"PII_RECALL": "ner", "NER_MODEL": models.hub_model()}
    bert = _sanitize(shutil.copy(file, scratch / "bert.txt"), env=with_bert).seconds
    for name, theirs, target in (
        (f"the same with {models.HUB_MODEL}", bert, 2.2),
        ("Presidio with spaCy", peer("presidio_with_spacy", file), 2),
    ):
        detail = f"{500 / ours.seconds:.1f} against {500 / theirs:.1f} KB/s"
        ratio = theirs / ours.seconds
        at_least(f"Sterilize on 500 KB of prose, beside {name}", ratio, target, detail)
    _scaling("Prose, 50 to 500 KB", runs[50_000], ours)
    at_most("Memory, a model run", ours.megabytes, 700, " MB")


def trajectories(scratch, data):
    if data is None or not (data / "trajectories").is_dir():
        print("| Sterilize on trajectories | | | not run | it needs DATA/trajectories |")
        return
    folder = shutil.copytree(data / "trajectories", scratch / "trajectories")
    texts = [text for file in folder.iterdir() for text in _strings(json.loads(file.read_bytes()))]
    arguments = "sessions", "--input", folder, "--output", scratch / "out", "--mode", "sterilize"
    ours = hushmark(scratch, *arguments, env=models.ner_environment()).seconds
    theirs = _pipeline(scratch, texts)
    detail = f"{ours:.1f} against {theirs:.1f} s"
    at_least("Sterilize on trajectories, beside a pipeline", theirs / ours, 4, detail)


def gliner(scratch, data):
    from gliner import GLiNER

    from pii.detection.examiner import Context

    text, examiner = inputs.prose(200_000, data), models.gliner_examiner()
    examiner.start()
    ours = peers.timed(lambda one: examiner.examine([[Segment(one)]], Context()), [text])
    model = GLiNER.from_pretrained(str(models.gliner_checkpoint()), local_files_only=True)
    words = text.split()
    # Windows that fit its limit of 384 words and punctuation marks, and overlap by a long span.
    windows = [" ".join(words[start : start + 224]) for start in range(0, len(words), 200)]
    theirs = peers.timed(
        lambda window: model.predict_entities(window, list(GLINER_LABELS)), windows
    )
    detail = f"{200 / ours:.0f} against {200 / theirs:.0f} KB/s, on the test checkpoint"
    at_least("GLiNER, beside its plain call for each window", theirs / ours, 1, detail)


def _sanitize(source, *options, env=None):
    source = Path(source)
    home = source.with_name(f"{source.name}-home")
    return hushmark(home, "sanitize", source, "--out", home / "out", *options, env=env)


def _flag_log(scratch, megabytes):
    return _sanitize(
        inputs.write_log(scratch / f"{megabytes}.log", megabytes * MB), "--mode", "flag"
    )


def _scaling(what, small, large):
    detail = f"{small.seconds:.1f} and {large.seconds:.1f} s"
    at_most(f"Ten times the size: {what}", large.seconds / small.seconds, 12, "×", detail)


def _pipeline(scratch, texts):
    (file := scratch / "texts.json").write_text(json.dumps(texts))
    # It is a dependency of Hushmark, so both sides use the very same build.
    return peer("pipeline", installed_model(models.hub_model()).folder, file, python=sys.executable)


def _strings(value):
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _strings(inner)
    elif isinstance(value, str) and value.strip():
        yield value
