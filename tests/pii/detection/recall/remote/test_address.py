"""No test here connects to anything."""

import pytest

from pii.base.errors import InputError
from pii.base.settings import Remote
from pii.detection.recall.remote.address import parse_address
from pii.detection.recall.remote.setup import server_address


@pytest.mark.parametrize(
    ("written", "shown", "is_loopback"),
    [
        ("127.0.0.1:8091", "http://127.0.0.1:8091", True),
        (" HTTP://LocalHost:80/ ", "http://localhost", True),
        ("127.8.0.1:1", "http://127.8.0.1:1", True),
        ("[::1]:8091", "http://[::1]:8091", True),
        ("https://ines:hunter2@pii.example/team/?key=hunter2", "https://pii.example/team", False),
        ("localhost.example:8091", "http://localhost.example:8091", False),
        ("127.0.0.1.example", "http://127.0.0.1.example", False),
        ("localhost@pii.example", "http://pii.example", False),
        ("0.0.0.0:8091", "http://0.0.0.0:8091", False),
        ("192.0.2.7:8091", "http://192.0.2.7:8091", False),
    ],
)
def test_addresses(written, shown, is_loopback):
    address = parse_address(written, "PII_ADDR")
    assert (str(address), address.is_loopback) == (shown, is_loopback)
    assert "hunter2" not in repr(address)


@pytest.mark.parametrize(
    "written",
    ["", ":8091", "ftp://pii.example", "a b", "host:port", "host:99999", "[::1", "me:12/hunter2@x"],
)
def test_a_bad_address_is_refused_without_being_quoted(written):
    with pytest.raises(InputError, match=r"^PII_ADDR is not a valid address\. Write it like \S+$"):
        parse_address(written, "PII_ADDR")


@pytest.mark.parametrize("end", ["", "/", "/v1", "/v1/", "/v1/chat/completions"])
def test_the_llm_address_may_be_pasted_with_its_route(end):
    address = server_address(Remote.LLM, f"localhost:11434{end}", "LLM_URL")
    assert address.url("/v1/models") == "http://localhost:11434/v1/models"
