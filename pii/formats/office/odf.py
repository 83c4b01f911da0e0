"""OpenDocument texts, spreadsheets, presentations and drawings, and their templates."""

import posixpath
import re
from functools import partial
from urllib.parse import quote, unquote

from pii.base.errors import ItemError
from pii.base.segments import Role
from pii.formats.office import coded, freehand, odf_text, vocabulary
from pii.formats.office.formulas import Formulas
from pii.formats.office.package import Element, Package, attribute, descendants, keys, local, remove
from pii.formats.office.read_back import unusual_values
from pii.formats.office.values import Values
from pii.formats.shared import zips
from pii.formats.shared.embedded import MEDIA_TYPES
from pii.formats.shared.walk import Walk, Walked

_MANIFEST = "META-INF/manifest.xml"
_HREF = "{http://www.w3.org/1999/xlink}href"
_DROPPED_PARTS = {
    r"Thumbnails/|ObjectReplacements/|TablePreview": "Thumbnails are dropped.",
    r"^Fonts/": "Embedded fonts are dropped.",
    r"^META-INF/.*signatures": "Digital signatures are dropped.",
    r"^Versions/|^VersionList": "Earlier versions are dropped.",
    r"layout-cache$|Configurations2/": "",
}
_PLACES = {"content.xml": "Body", "styles.xml": "Styles", "meta.xml": "Properties"}
_MEDIA_TYPE = re.compile(rb"application/vnd\.(?:oasis\.opendocument|sun\.xml)\.[a-z-]+\s*")


def _traverse(data: bytes, walk: Walk) -> bytes:
    package = Package(data, walk)
    original_names = set(package.files)
    media_type = package.files.pop("mimetype", b"")
    _parse_parts(package)
    if not _MEDIA_TYPE.fullmatch(media_type):
        raise ItemError("it is damaged: it does not say what kind of document it is")
    places = {name: where for name, where in _PLACES.items() if name in package.trees}
    for name in package.trees:
        places.setdefault(name, "Object" if name.startswith("Object") else "Settings")
    formulas = Formulas(package, is_open=True)
    for name, where in places.items():
        odf_text.visit(package, package.trees[name], where, formulas)
    values = Values(package, vocabulary.OPENDOCUMENT, formulas)
    values.link = partial(_link, package, formulas, original_names)
    for name, where in places.items():
        values.visit(package.trees[name], where)
    package.nest_files(lambda name: "Pictures/" in name or name.startswith("media/"))
    if not walk.writing:
        return b""
    package.apply_changes()
    _mend(package, original_names)
    package.files = {"mimetype": media_type, **package.files}
    return package.packed()


def _parse_parts(package: Package) -> None:
    package.parse(_MANIFEST, is_vital=True)
    if package.trees[_MANIFEST].find(".//{*}encryption-data") is not None:
        raise ItemError(zips.LOCKED)
    package.parse("content.xml", is_vital=True)
    for name in [name for name in package.files if name not in package.trees]:
        notes = [note for part, note in _DROPPED_PARTS.items() if re.search(part, name)]
        if notes or not package.files[name]:
            package.drop(name)
            for note in filter(None, notes):
                package.walk.note(note)
        elif name.endswith((".xml", ".rdf")):
            package.parse(name)
    for root in package.trees.values():
        _strip(root)
        freehand.blank(root, package.walk)


def _strip(root: Element) -> None:
    """Of the settings, only switches stay. The rest names printers, databases and sheets."""
    for item in list(descendants(root, "config-item", "config-item-map-named", "font-face-src")):
        if attribute(item, "type") not in ("boolean", "short", "int", "long"):
            remove(item)
    for element in descendants(root, "table", "spreadsheet", "section"):
        for key in [key for key in keys(element) if local(key).startswith("protection-key")]:
            del element.attrib[key]


def _link(package: Package, formulas: Formulas, names: set[str], target: str, where: str) -> str:
    path = unquote(target).removeprefix("./").rstrip("/")
    if any(
        name == path or name.endswith(f"/{path}") or name.startswith(f"{path}/") for name in names
    ):
        return target
    if re.fullmatch(r"#.+\.\$?[A-Z]{1,3}\$?\d+", path):
        return "#" + formulas.rewritten(path[1:], where)[0]
    if path.startswith("#"):
        new = package.names.identifier(path[1:], where, Role.NAME)
        return target if new == path[1:] else f"#{quote(new)}"
    return coded.link(package.walk, target, where)


def _mend(package: Package, original_names: set[str]) -> None:
    for name, root in package.trees.items():
        folder = posixpath.dirname(name)
        for element in [element for element in root.iter() if _HREF in element.attrib]:
            part = posixpath.normpath(posixpath.join(folder, unquote(element.get(_HREF, ""))))
            if part in package.renamed:
                element.set(_HREF, posixpath.relpath(package.renamed[part], folder or "."))
                _retype(element, package.renamed[part])
            elif part in original_names and part not in package.files:
                remove(element)
    for entry in list(package.trees[_MANIFEST]):
        path = attribute(entry, "full-path")
        if path in package.renamed:
            entry.set(entry.tag.replace("file-entry", "full-path"), package.renamed[path])
            _retype(entry, package.renamed[path])
        elif path != "/" and not any(name.startswith(path) for name in package.files):
            remove(entry)


def _retype(element: Element, name: str) -> None:
    if media_type := MEDIA_TYPES.types_map[True].get(posixpath.splitext(name)[1]):
        for key in keys(element):
            if local(key) in ("media-type", "mime-type"):
                element.set(key, media_type)


FORMAT = Walked("office.odf", _traverse, second_reading=unusual_values).declared()
