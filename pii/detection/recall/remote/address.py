"""A server's address as people type it, and whether text sent there leaves the machine."""

import ipaddress
import re
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from pii.base.errors import InputError

_HOST = re.compile(r"[\w.-]+|[0-9a-f:.]+")
_DEFAULT_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True)
class Address:
    """`str` gives it without the login and the query, either of which may hold a secret."""

    scheme: str
    host: str
    port: int | None
    path: str
    query: str = field(default="", repr=False)
    login: tuple[str, str] | None = field(default=None, repr=False)

    def __str__(self) -> str:
        return self.origin + self.path

    @property
    def origin(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        port = "" if self.port in (None, _DEFAULT_PORTS[self.scheme]) else f":{self.port}"
        return f"{self.scheme}://{host}{port}"

    @property
    def is_loopback(self) -> bool:
        """Judged by the name alone: what any other name resolves to can change."""
        try:
            ip = ipaddress.ip_address(self.host)
        except ValueError:
            return self.host == "localhost"
        return (getattr(ip, "ipv4_mapped", None) or ip).is_loopback

    @property
    def is_encrypted(self) -> bool:
        return self.scheme == "https"

    def url(self, route: str) -> str:
        return f"{self}{route}?{self.query}" if self.query else f"{self}{route}"


def parse_address(written: str, what: str) -> Address:
    """`what` names where it was written, since a faulty address may hold a password."""
    written = written.strip()
    invalid = InputError(f"{what} is not a valid address. Write it like http://127.0.0.1:8091.")
    try:
        parts = urlsplit(written if "://" in written else f"http://{written}")
        port = parts.port
    except ValueError:
        raise invalid from None
    host = parts.hostname or ""
    # An @ after the host is the rest of a password that holds a slash.
    is_odd = re.search(r"[\s\\]", written) or "@" in parts.path + parts.query + parts.fragment
    if is_odd or parts.scheme not in _DEFAULT_PORTS or not _HOST.fullmatch(host):
        raise invalid
    login = unquote(parts.username or ""), unquote(parts.password or "")
    path = parts.path.rstrip("/")
    return Address(parts.scheme, host, port, path, parts.query, login if any(login) else None)
