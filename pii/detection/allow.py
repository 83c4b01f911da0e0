"""The policy's allow list: exact values, wildcards and address ranges."""

import ipaddress
from collections.abc import Iterable
from fnmatch import fnmatchcase
from urllib.parse import urlsplit

from pii.base.findings import PiiType

Network = ipaddress.IPv4Network | ipaddress.IPv6Network


class AllowList:
    def __init__(self, entries: Iterable[str]) -> None:
        self.values: set[str] = set()
        self._wildcards: list[str] = []
        self._networks: list[Network] = []
        for entry in (entry.strip().casefold() for entry in entries):
            if network := _network(entry):
                self._networks.append(network)
            elif "*" in entry:
                self._wildcards.append(entry.replace("[", "[[]").replace("?", "[?]"))
            else:
                self.values.add(entry)

    def __bool__(self) -> bool:
        return bool(self.values or self._wildcards or self._networks)

    def allows(self, value: str, type: PiiType) -> bool:
        """A URL is allowed with its host. What is found inside it is judged on its own."""
        if type is PiiType.URL and (host := _host(value)) and self._lists(host, PiiType.HOST):
            return True
        return self._lists(value.casefold(), type)

    def _lists(self, value: str, type: PiiType) -> bool:
        if value in self.values:
            return True
        if self._networks and (found := _network(value)):
            return any(found[0] in listed and found[-1] in listed for listed in self._networks)
        # `*.example.com` is about hosts: it must not let through someone's mailbox, a URL that
        # only ends that way, or a password.
        return type is not PiiType.CREDENTIAL and any(
            fnmatchcase(value, wildcard) and all(c in wildcard for c in "@/" if c in value)
            for wildcard in self._wildcards
        )


def _network(text: str) -> Network | None:
    try:
        return ipaddress.ip_network(text, strict=False)
    except ValueError:
        return None


def _host(url: str) -> str | None:
    try:
        return urlsplit(url if "://" in url else f"//{url}").hostname
    except ValueError:
        return None
