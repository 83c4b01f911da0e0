"""No copy goes out that an XML parser refuses where it took the original."""

from lxml import etree

from pii.base.errors import ItemError


def checked(copy: bytes, original: bytes) -> bytes:
    if copy != original and not _parses(copy) and _parses(original):
        raise ItemError("hiding its values would leave XML that does not parse")
    return copy


def _parses(data: bytes) -> bool:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, huge_tree=True)
    try:
        etree.fromstring(data, parser)
    except etree.XMLSyntaxError:
        return False
    return True
