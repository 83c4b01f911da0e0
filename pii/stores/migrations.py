"""Bringing a workspace of an earlier format version up to date."""

from pii.base.jobs import Job
from pii.stores.database import Database
from pii.stores.ledger import Ledger
from pii.stores.packing import unpack
from pii.stores.records import Content


def migrate_workspace(db: Database, version: int) -> None:
    """It runs in one transaction, after the tables that were missing have been made."""
    if version < 2:
        _add_digests_to_ledger(db)


def _add_digests_to_ledger(db: Database) -> None:
    for column in ("digest", "stamp"):
        db.rows(f"ALTER TABLE written ADD COLUMN {column} TEXT DEFAULT ''")
    copies, texts = {}, {}
    for (record,) in db.rows("SELECT record FROM contents"):
        content = unpack(record, Content)
        if result := content.result:
            copies[result.edition] = result.copy_digest
            texts[result.edition, f"{content.id}.txt"] = result.text_digest
    ledger = Ledger(db)
    files = ledger.read()
    for path, one in files.items():
        of_text = path.startswith("sanitize/") and texts.get((one.edition, path.split("/")[-1]))
        files[path] = one._replace(digest=of_text or copies.get(one.edition, ""))
    query = "SELECT name, record FROM facts WHERE name IN ('job', 'output digest')"
    facts: dict[str, bytes] = dict(db.rows(query))
    if "output digest" in facts and (corpus := unpack(facts["job"], Job).out) in files:
        files[corpus] = files[corpus]._replace(digest=unpack(facts["output digest"], str))
    ledger.record(files)
