"""The peers, each timed on a file. It imports nothing of Hushmark, to run in their environment."""

import json
import sys
import time
from pathlib import Path

CHUNK = 20_000


def chunks(path):
    text = Path(path).read_text(encoding="utf-8")
    return [text[start : start + CHUNK] for start in range(0, len(text), CHUNK)]


def timed(function, inputs, repeats=1):
    function(inputs[0])
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        for one in inputs:
            function(one)
        times.append(time.perf_counter() - began)
    return min(times)


def datafog(path):
    import datafog_core

    return timed(datafog_core.scan, chunks(path), repeats=5)


def presidio(path):
    import tldextract
    from presidio_analyzer import RecognizerRegistry

    tldextract.extract = tldextract.TLDExtract(suffix_list_urls=())  # or it fetches the list
    registry = RecognizerRegistry()
    registry.load_predefined_recognizers(languages=["en"])
    patterns = [one for one in registry.recognizers if one.name != "SpacyRecognizer"]

    def analyze(text):
        for recognizer in patterns:
            recognizer.analyze(text, recognizer.supported_entities, None)

    return timed(analyze, chunks(path))


def presidio_with_spacy(path):
    import spacy
    import tldextract
    from presidio_analyzer import AnalyzerEngine

    if not spacy.util.is_package("en_core_web_lg"):
        sys.exit("Install spaCy's en_core_web_lg in .venv-peers, as docs/performance.md describes.")
    tldextract.extract = tldextract.TLDExtract(suffix_list_urls=())
    engine = AnalyzerEngine()
    return timed(lambda text: engine.analyze(text, language="en"), chunks(path))


def pipeline(model, path):
    """A plain transformers pipeline on each whole text of a JSON list."""
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    tag = transformers.pipeline("ner", model, aggregation_strategy="simple", stride=64)
    texts = json.loads(Path(path).read_text(encoding="utf-8"))
    began = time.perf_counter()
    for text in texts:
        tag(text)
    return time.perf_counter() - began


if __name__ == "__main__":
    peers = datafog, presidio, presidio_with_spacy, pipeline
    print({peer.__name__: peer for peer in peers}[sys.argv[1]](*sys.argv[2:]))
