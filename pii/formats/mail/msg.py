"""Outlook's MSG, turned into a MIME message and then treated as one."""

import base64
import re
import struct
from datetime import UTC, datetime, timedelta
from email import utils
from email.message import Message

import compressed_rtf
import olefile

from pii.base.decoding import decode
from pii.formats import rtf
from pii.formats.mail import message
from pii.formats.shared.embedded import MEDIA_TYPES
from pii.formats.shared.sniffing import suffix_of
from pii.formats.shared.walk import Walk, Walked

# Property ids, from Microsoft's [MS-OXPROPS].
_SUBJECT, _BODY, _RTF_BODY, _HTML_BODY, _MESSAGE_ID = 0x0037, 0x1000, 0x1009, 0x1013, 0x1035
_SENDER_NAMES, _SENDER_ADDRESSES = (0x0042, 0x0C1A), (0x5D02, 0x5D01, 0x0065, 0x0C1F)
_NAME, _ADDRESSES, _RECIPIENT_KIND = 0x3001, (0x39FE, 0x3003), 0x0C15
_DATA, _FILE_NAMES, _MEDIA_TYPE, _CONTENT_ID = 0x3701, (0x3707, 0x3704, 0x3001), 0x370E, 0x3712
_SENT, _DELIVERED, _CODE_PAGE, _INTERNET_CODE_PAGE = 0x0039, 0x0E06, 0x3FFD, 0x3FDE
_RECIPIENT_HEADERS = {1: "To", 2: "Cc", 3: "Bcc"}
_ATTACHED_MESSAGE = "__substg1.0_3701000D/"


class _Storage:
    """The properties of a message, a recipient or an attachment."""

    def __init__(self, file: olefile.OleFileIO, path: str, header_bytes: int, page: int = 0):
        self._file, self._path = file, path
        table = self._stream("__properties_version1.0")[header_bytes:]
        entries = struct.iter_unpack("<HH4xQ", table[: len(table) // 16 * 16])
        self.numbers: dict[int, int] = {
            key: value & 0xFFFFFFFF if kind == 3 else value for kind, key, value in entries
        }
        self._code_page = self.numbers.get(_CODE_PAGE, page)

    def data(self, key: int) -> bytes:
        return self._stream(f"__substg1.0_{key:04X}0102")

    def texts(self, *keys: int) -> list[str]:
        return [text for key in keys if (text := self._text(key).rstrip("\0"))]

    def text(self, *keys: int) -> str:
        return next(iter(self.texts(*keys)), "")

    def children(self, prefix: str) -> list["_Storage"]:
        paths = ("/".join(path) for path in self._file.listdir(streams=False, storages=True))
        own = re.compile(re.escape(self._path + prefix) + "[^/]*")
        found = sorted(filter(own.fullmatch, paths))
        return [_Storage(self._file, f"{path}/", 8, self._code_page) for path in found]

    def attached_message(self) -> "_Storage | None":
        path = self._path + _ATTACHED_MESSAGE
        if not self._file.exists(path + "__properties_version1.0"):
            return None
        return _Storage(self._file, path, 24, self._code_page)

    def _text(self, key: int) -> str:
        if wide := self._stream(f"__substg1.0_{key:04X}001F"):
            return wide.decode("utf-16-le", errors="replace")
        narrow = self._stream(f"__substg1.0_{key:04X}001E").rstrip(b"\0")
        return _decoded(narrow, self._code_page)

    def _stream(self, name: str) -> bytes:
        path = self._path + name
        return bytes(self._file.openstream(path).read()) if self._file.exists(path) else b""


def _decoded(data: bytes, code_page: int) -> str:
    try:
        return data.decode(f"cp{code_page}")
    except (LookupError, ValueError):
        return decode(data)[0] if data else ""


def _message(storage: _Storage, walk: Walk) -> Message:
    attachments = [_attachment(child, walk) for child in storage.children("__attach_version1.0_")]
    parts = [_bodies(storage, walk), *filter(None, attachments)]
    mail = _multipart("mixed", parts)
    if sender := _mailbox(storage.text(*_SENDER_NAMES), storage.texts(*_SENDER_ADDRESSES)):
        mail["From"] = sender
    recipients: dict[str, list[str]] = {}
    for child in storage.children("__recip_version1.0_"):
        header = _RECIPIENT_HEADERS.get(child.numbers.get(_RECIPIENT_KIND, 1) & 3, "To")
        box = _mailbox(child.text(_NAME), child.texts(*_ADDRESSES))
        recipients.setdefault(header, []).append(box)
    for header, boxes in recipients.items():
        mail[header] = ", ".join(filter(None, boxes))
    for header, key in (("Subject", _SUBJECT), ("Message-ID", _MESSAGE_ID)):
        if text := storage.text(key):
            mail[header] = text
    ticks = storage.numbers.get(_SENT) or storage.numbers.get(_DELIVERED) or 0
    if 0 < ticks < 1 << 61:
        sent = datetime(1601, 1, 1, tzinfo=UTC) + timedelta(microseconds=ticks // 10)
        mail["Date"] = utils.format_datetime(sent)
    return mail


def _mailbox(name: str, addresses: list[str]) -> str:
    # Exchange's own addresses are directory paths, which mean nothing in a MIME header.
    address = next((text for text in addresses if "@" in text), "")
    if not name:
        return address
    return f'"{utils.quote(name)}" <{address or "unknown@hidden.invalid"}>'


def _bodies(storage: _Storage, walk: Walk) -> Message:
    code_page = storage.numbers.get(_INTERNET_CODE_PAGE, 0)
    plain = storage.text(_BODY)
    html = storage.text(_HTML_BODY) or _decoded(storage.data(_HTML_BODY), code_page)
    if not plain and not html and (packed := storage.data(_RTF_BODY)):
        plain = rtf.text_of(compressed_rtf.decompress(packed), walk)
    bodies = [_leaf("text/plain; charset=utf-8", plain.encode(errors="replace"))]
    if html:
        bodies.append(_leaf("text/html; charset=utf-8", html.encode(errors="replace")))
    return _multipart("alternative", bodies if plain or not html else bodies[1:])


def _attachment(storage: _Storage, walk: Walk) -> Message | None:
    name = storage.text(*_FILE_NAMES)
    if inner := storage.attached_message():
        part = Message()
        part["Content-Type"] = "message/rfc822"
        part.attach(_message(inner, walk))
        return part
    if not (data := storage.data(_DATA)):
        walk.leave_out(f"Attachment {name}".strip(), "it is an embedded object, or only a link")
        return None
    guessed = MEDIA_TYPES.types_map[True].get(suffix_of(name), "")
    media_type = storage.text(_MEDIA_TYPE).lower() or guessed
    if not media_type or media_type.startswith(("message/", "multipart/")):
        media_type = "application/octet-stream"
    part = _leaf(media_type, data)
    part.add_header("Content-Disposition", "attachment", filename=name or "attachment")
    if content_id := storage.text(_CONTENT_ID):
        part["Content-ID"] = f"<{content_id}>"
    return part


def _leaf(content_type: str, data: bytes) -> Message:
    part = Message()
    part["Content-Type"] = content_type
    part["Content-Transfer-Encoding"] = "base64"
    part.set_payload(base64.b64encode(data).decode())
    return part


def _multipart(subtype: str, parts: list[Message]) -> Message:
    if len(parts) == 1:
        return parts[0]
    whole = Message()
    whole["Content-Type"] = f"multipart/{subtype}"
    for part in parts:
        whole.attach(part)
    return whole


def _traverse(data: bytes, walk: Walk) -> bytes:
    walk.note("Of an Outlook item, only people, date, subject, body and attachments are kept.")
    with olefile.OleFileIO(data, raise_defects=olefile.DEFECT_INCORRECT) as file:
        return message.sanitized(_message(_Storage(file, "", 32), walk), walk)


FORMAT = Walked("mail.msg", _traverse, ".eml", message.traverse, message.html_texts).declared()
