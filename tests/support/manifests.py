"""Manifests, and the extract store that the bastion's earlier stage leaves."""

import hashlib
import json

import yaml

from tests.support.jobs import write_files


def manifest_fields(root, **changes):
    fields = {
        "freeagent": 1,
        "id": "case-files",
        "owner": {"host": "laptop-1"},
        "scope": {"roots": [str(root)]},
        "mask": ["read"],
        "stages": ["walk", "extract", "sanitize"],
        "sweep": "manual",
        "sink": {"catalog": "local", "vectors": "local", "plaintext": "never"},
        "sanitize": {"mode": "flag"},
    }
    return {key: value for key, value in (fields | changes).items() if value is not None}


def write_manifest(folder, fields):
    path = folder / "agent.yaml"
    path.write_text(yaml.safe_dump(fields))
    return path


def write_extract_store(out, texts, others=()):
    """`texts` maps the originals' paths to their extracted text."""
    records = list(others)
    for path, text in texts.items():
        sha = hashlib.sha256(f"original of {text}".encode()).hexdigest()
        write_files(out, {f"extract/{sha[:2]}/{sha}.txt": text})
        records.append({"path": path, "sha256": sha, "status": "ok"})
    lines = [json.dumps({"root": 0, "mime": "x", "v": 1} | record) for record in records]
    write_files(out, {"extract.jsonl": "\n".join(lines) + "\n"})
