import pytest

from pii.api import sanitize_text
from tests.support.jobs import sanitize, write_files


@pytest.mark.parametrize(
    "text",
    [
        "See https://docs.python.org/3/library/re.html.",
        "Starting Nmap 7.94 ( https://nmap.org ) at noon",
        '<svg xmlns="http://www.w3.org/2000/svg">',
        "[the book](https://NMAP.org/book/man.html), and attack.mitre.org/techniques/T1003/",
        "詳細はhttps://docs.python.org/ja/3/ を参照",
    ],
)
def test_a_plain_link_to_documentation_stays_in_a_trajectory(text):
    assert sanitize_text(text) == text


@pytest.mark.parametrize(
    "link",
    [
        "https://docs.python.org/3/search.html?q=norvane",
        "https://docs.python.org/3/index.html#norvane",
        "https://norvane@docs.python.org/3/",
        "https://docs.python.org:8443/norvane",
        "https://docs.python.org.norvane.example/3/",
        "https://norvane.nmap.org/",
        "https://nmap.org/a,b?norvane",
        "https://norvane.example/go/https://nmap.org/",
        "https://github.com/norvane/rota",
        "norvane@w3.org",
    ],
)
def test_any_other_link_goes(link):
    assert "norvane" not in sanitize_text(f"See {link} now")


def test_a_declared_site_or_a_declared_word_in_the_path_goes(tmp_path):
    write_files(tmp_path, {"policy.toml": '[declare]\nHOST = ["nmap.org"]\nORG = ["Norvane"]'})
    text = "https://nmap.org/book/ and https://www.w3.org/Member/Norvane/"
    hidden = sanitize_text(text, policy=tmp_path / "policy.toml")
    assert "nmap" not in hidden and "Norvane" not in hidden


def test_in_a_document_every_link_goes(tmp_path):
    source = write_files(tmp_path / "in", {"a.txt": "See https://nmap.org/book/ now"})
    assert sanitize(source, tmp_path / "out").text("a.txt") == "See [PII_URL_1] now"
