"""What holds an Office Open XML package together, kept whole when parts go or are renamed."""

import posixpath
from collections.abc import Iterator
from urllib.parse import quote, unquote

from lxml import etree

from pii.formats.office.package import (
    Element,
    Package,
    ancestors,
    descendants,
    local,
    remove,
    sibling_tag,
)
from pii.formats.shared.embedded import MEDIA_TYPES

CONTENT_TYPES = "[Content_Types].xml"
# Elements that stand without the part that they point to.
_OPTIONAL_REFERENCES = frozenset({"pageSetup", "pivotCacheDefinition", "blip", "imagedata", "fill"})
# Elements that cannot stand without it, and take the nearest of these ancestors with them.
_TAKEN_ALONG = {
    "oleObj": ("graphicFrame",),
    "chart": ("graphicFrame", "drawing"),
    "svgBlip": ("ext",),
    "imgLayer": ("ext",),
    "media": ("ext",),
    "snd": ("stSnd",),
    "regular": ("embeddedFontLst",),
    "bold": ("embeddedFontLst",),
    "italic": ("embeddedFontLst",),
    "boldItalic": ("embeddedFontLst",),
}
_NEVER_EMPTY = frozenset({"oleObjects", "controls", "customProperties", "sndAc", "Choice"})


class Relations:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._names = {unquote(name).lower(): name for name in package.files}
        package.parse(CONTENT_TYPES, is_vital=True)
        self._types = {
            (entry.get("PartName") or f".{entry.get('Extension')}").lower(): entry
            for entry in package.trees[CONTENT_TYPES]
        }
        for name in [name for name in package.files if name.endswith(".rels")]:
            package.parse(name, is_vital=True)

    def content_type(self, name: str) -> str:
        entry = self._types.get(f"/{name.lower()}")
        if entry is None:
            entry = self._types.get(f".{name.rpartition('.')[2].lower()}")
        return "" if entry is None else entry.get("ContentType", "")

    def of(self, name: str) -> Iterator[tuple[Element, str | None]]:
        """A part's relationships, each with the part of the original that it points to."""
        for relation in self._package.trees.get(_list_of(name), ()):
            target = unquote(relation.get("Target", "")).replace("\\", "/")
            path = posixpath.normpath(posixpath.join("/", posixpath.dirname(name), target))
            is_external = relation.get("TargetMode") == "External"
            yield relation, None if is_external else self._names.get(path.lstrip("/").lower())

    def targets(self, name: str) -> dict[str, str]:
        return {relation.get("Id", ""): part for relation, part in self.of(name) if part}

    def sources(self) -> list[str]:
        """The parts that have relationships. The package itself is ""."""
        return [
            "",
            *(name for name in self._package.files if _list_of(name) in self._package.trees),
        ]

    def drop(self, name: str) -> None:
        self._package.drop(name)
        self._package.drop(_list_of(name))

    def drop_orphans(self) -> None:
        """The relationships of a part that is not there would never be examined."""
        wanted = set(map(_list_of, self.sources()))
        for name in [name for name in self._package.files if name.endswith(".rels")]:
            if name not in wanted:
                self._package.drop(name)

    def mend(self) -> None:
        package = self._package
        for source in self.sources():
            broken = set()
            for relation, part in list(self.of(source)):
                if part and part not in package.files:
                    broken.add(relation.get("Id", ""))
                    remove(relation)
                elif part in package.renamed:
                    folder = posixpath.dirname(f"/{source}")
                    path = posixpath.relpath(f"/{package.renamed[part]}", folder)
                    relation.set("Target", quote(path))
            if broken and source in package.trees:
                _unlink(package.trees[source], broken)
        self._mend_types()

    def _mend_types(self) -> None:
        package = self._package
        root = package.trees[CONTENT_TYPES]
        for key, entry in self._types.items():
            name = self._names.get(unquote(key[1:]))
            if key.startswith("/") and (name not in package.files or name in package.renamed):
                remove(entry)
        for old, new in package.renamed.items():
            suffix = posixpath.splitext(new)[1]
            is_same = suffix == posixpath.splitext(old)[1]
            kind = self.content_type(old) if is_same else MEDIA_TYPES.types_map[True].get(suffix)
            etree.SubElement(
                root,
                sibling_tag(root, "Override"),
                {"PartName": f"/{new}", "ContentType": kind or "application/octet-stream"},
            )


def _list_of(name: str) -> str:
    folder, base = posixpath.split(name)
    return posixpath.join(folder, "_rels", f"{base}.rels")


def _unlink(root: Element, ids: set[str]) -> None:
    references = [
        (element, key)
        for element in root.iter()
        for key, value in element.items()
        if value in ids and ("relationships}" in key or local(key) == "relid")
    ]
    for element, key in references:
        name = local(element.tag)
        if name in _OPTIONAL_REFERENCES:
            del element.attrib[key]
        elif name in ("contentPart", "model3d"):
            _fall_back(element)
        else:
            _remove_upwards(next(_owners(element, name), element))
        if name in ("videoFile", "audioFile", "media", "oleObj", "contentPart", "sndTgt"):
            # Animations name the shapes that they play.
            for timing in list(descendants(root, "timing")):
                remove(timing)


def _owners(element: Element, name: str) -> Iterator[Element]:
    return ancestors(element, *_TAKEN_ALONG[name]) if name in _TAKEN_ALONG else iter(())


def _remove_upwards(element: Element) -> None:
    parent = element.getparent()
    remove(element)
    if parent is None or len(parent) or local(parent.tag) not in _NEVER_EMPTY:
        return
    outer = parent.getparent()
    _remove_upwards(outer if local(parent.tag) == "Choice" and outer is not None else parent)


def _fall_back(element: Element) -> None:
    """Ink and 3D models come with a picture of themselves, for programs that lack them."""
    choice = next(ancestors(element, "AlternateContent"), None)
    if choice is None:
        remove(element)
    elif choice.getparent() is not None:
        for child in choice.findall("{*}Fallback/*"):
            choice.addprevious(child)
        remove(choice)
