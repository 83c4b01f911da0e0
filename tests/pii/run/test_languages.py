from email.message import EmailMessage

import pytest

from pii.detection.recall import choose
from pii.detection.recall.catalog import catalog
from pii.run.languages import language_warnings
from pii.run.plan import Request, plan
from tests.support.jobs import write_files
from tests.support.office import docx, paragraph
from tests.support.pdfs import drawn, typed

GERMAN = "Der Antrag wurde gestern von der Leiterin abgelehnt."


def mail(text):
    message = EmailMessage()
    message["Subject"] = "Antrag"
    message.set_content(text, cte="base64")
    return message.as_bytes()


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("a.eml", mail),
        ("a.docx", lambda text: docx(paragraph(text))),
        ("a.pdf", lambda text: drawn(typed(text))),
        ("a.html", "<p>{}</p>".format),
    ],
)
def test_mail_and_documents_are_sampled_before_a_run(tmp_path, monkeypatch, name, make):
    english = next(model for model in catalog() if model.languages == ("en",))
    monkeypatch.setattr(choose, "chosen_model", lambda: english)
    source = write_files(tmp_path / "in", {name: make(GERMAN), "b.docx": b"PK\x03\x04 cut short"})
    (warning,) = language_warnings(plan(Request(source, tmp_path / "out")))
    assert "German" in warning
    assert "1 of the 1 sampled" in warning
