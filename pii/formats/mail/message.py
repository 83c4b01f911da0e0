"""A MIME message, written anew from its examined headers, bodies and attachments."""

import base64
import email
import hashlib
import quopri
import re
from collections.abc import Iterator, Sequence
from email import errors, utils
from email.message import Message
from email.policy import Compat32

from pii.base.decoding import decode
from pii.base.errors import ItemError
from pii.base.segments import Segment
from pii.formats.mail import headers
from pii.formats.markup import html
from pii.formats.shared.document import LimitError
from pii.formats.shared.embedded import MEDIA_TYPES, suffix_for
from pii.formats.shared.names import file_name
from pii.formats.shared.sniffing import suffix_of
from pii.formats.shared.walk import Walk

MAX_PART_DEPTH = 50
_SIGNATURE = re.compile(r"application/(?:x-)?(?:pkcs7|pgp)-signature")
_MEDIA_TYPE = re.compile(r"[a-z]{1,20}/[a-z0-9.+-]{1,100}")
_CHARSET = re.compile(r"(?:utf|iso|windows|us|koi8|euc|gb|big|shift|cp)[\w-]{0,12}")
# Files and ciphertext in the body itself, which no detector could see into.
_OPAQUE = re.compile(
    r"^-----BEGIN PGP MESSAGE-----.*?(?:^-----END PGP MESSAGE-----|\Z)"
    r"|^begin(?:-base64)? [0-7]{3} [^\n]*\n\S[^a-z\n]{3}.*?(?:^end$|^====$|\Z)"
    r"|^Content-Transfer-Encoding: base64\n(?:[^\n]+\n){0,5}\n(?:[\w+/=]{4,}+(?:\n|\Z))++",
    re.DOTALL | re.MULTILINE,
)
_LEFT_OUT = b"[A part that could not be read was left out.]"


class _Lenient(Compat32):
    def header_fetch_parse(self, name: str, value: str) -> str:
        return headers.unfolded(value)


def parse(data: bytes) -> Message:
    if data.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")):  # Saved again by an editor.
        data = decode(data)[0].encode()
    return email.message_from_bytes(data.lstrip(), policy=_Lenient())


def traverse(data: bytes, walk: Walk) -> bytes:
    return sanitized(parse(data), walk)


def sanitized(message: Message, walk: Walk, where: str = "", depth: int = 0) -> bytes:
    """`where` is empty, or ends in a separator."""
    lines = [*headers.sanitized(message, walk, where), "MIME-Version: 1.0"]
    return _lines(lines) + _Content(message, walk, where).part(message, depth)


def enclosed(message: bytes) -> bytes:
    return _lines(["Content-Type: message/rfc822", "Content-Disposition: attachment", ""]) + message


def multipart(subtype: str, parts: Sequence[bytes]) -> bytes:
    # Taken from the content, it is the same each time and cannot occur in that content.
    digest = base64.b32encode(hashlib.sha256(b"".join(parts)).digest()[:10]).decode()
    head = _lines([f'Content-Type: multipart/{subtype}; boundary="=_{digest}"', ""])
    mark = f"--=_{digest}".encode()
    return head + b"".join(mark + b"\r\n" + part + b"\r\n" for part in parts) + mark + b"--\r\n"


def html_texts(copy: bytes) -> Iterator[str]:
    """The HTML bodies of a copy, as a real parser sees them."""
    for part in parse(copy).walk():
        if part.get_content_type() == "text/html" and not part.get_filename():
            yield from html.parsed_texts(_text(part))


class _Content:
    def __init__(self, message: Message, walk: Walk, where: str) -> None:
        self._walk, self._where = walk, where
        # Content ids hold file and host names, so they are numbered instead.
        ids = dict.fromkeys(filter(None, map(_content_id, message.walk())))
        self._ids = {old: f"part{number}" for number, old in enumerate(ids, 1)}

    def part(self, part: Message, depth: int) -> bytes:
        """Its content headers and its content."""
        if depth > MAX_PART_DEPTH:
            raise LimitError(f"its parts are nested more than {MAX_PART_DEPTH} deep")
        media_type = part.get_content_type()
        if part.get_content_maintype() == "multipart":
            return self._multipart(part, depth)
        if part.is_multipart():
            return self._messages(part, depth)
        if media_type in ("text/plain", "text/html") and not part.get_filename():
            return self._body(part)
        return self._attachment(part)

    def _multipart(self, part: Message, depth: int) -> bytes:
        if not part.is_multipart():
            self._walk.leave_out(f"{self._where}Body", "its parts cannot be told apart")
            return _text_part("plain", _LEFT_OUT)
        written = []
        for child in _children(part):
            if _SIGNATURE.fullmatch(child.get_content_type()):
                self._walk.note("Digital signatures are dropped.")
            else:
                written.append(self.part(child, depth + 1))
        if (part.epilogue or "").strip() or len(part.preamble or "") > 300:
            self._walk.note("Text outside the parts of a message is dropped.")
        if not written:
            return _text_part("plain", b"")
        subtype = part.get_content_subtype()
        return multipart(subtype if subtype in ("alternative", "related") else "mixed", written)

    def _messages(self, part: Message, depth: int) -> bytes:
        """An attached message, or the blocks of headers in a delivery report."""
        where = f"{self._where}Attached message › "
        written = [
            enclosed(sanitized(_unwrapped(inner, part), self._walk, where, depth + 1))
            for inner in _children(part)
        ]
        return written[0] if len(written) == 1 else multipart("mixed", written)

    def _body(self, part: Message) -> bytes:
        where = f"{self._where}Body"
        try:
            text = _text(part)
        except ItemError as error:
            self._walk.leave_out(where, str(error))
            return _text_part("plain", _LEFT_OUT)
        text, opaque = _OPAQUE.subn(_LEFT_OUT.decode(), text)
        if opaque:
            self._walk.leave_out(where, "it holds an encrypted or encoded block")
        if part.get_content_subtype() == "html":
            text = re.sub(r"cid:([^\s\"'<>)]+)", self._renumbered, text)
            return _text_part("html", _utf8(html.visit(text, self._walk, f"{where} (HTML)")))
        if str(part.get_param("format", "")).lower() == "flowed":
            space = "" if str(part.get_param("delsp", "")).lower() == "yes" else " "
            text = re.sub(r"(?<!^--) \n(?![>\n])", space, text, flags=re.MULTILINE)
        return _text_part("plain", _utf8(self._walk.text(Segment(text, where, lead="\n\n"))))

    def _renumbered(self, reference: re.Match[str]) -> str:
        return "cid:" + self._ids.get(reference[1].replace("%40", "@"), "missing")

    def _attachment(self, part: Message) -> bytes:
        walk, media_type = self._walk, part.get_content_type()
        given = headers.decoded(part.get_filename() or "").replace("\\", "/").rpartition("/")[2]
        name = given or "attachment"
        where = f"{self._where}Attachment {given}".strip()
        new_name = file_name(walk, given, f"{self._where}Name of an attachment") if given else ""
        try:
            data = _payload(part)
        except ItemError as error:
            walk.leave_out(where, str(error))
            return _text_part("plain", _LEFT_OUT)
        if media_type in ("text/calendar", "text/vcard", "text/x-vcard"):
            data = re.sub(rb"\r?\n[ \t]", b"", data)  # Lines are folded in the middle of words.
        content_id = self._ids.get(_content_id(part))
        visit = walk.picture if content_id else walk.file
        copy = visit(data, name if suffix_of(name) else name + suffix_for(media_type), where)
        if copy is None:
            return _text_part("plain", _LEFT_OUT)
        is_inline = part.get_content_disposition() == "inline" or (content_id and not given)
        disposition = "inline" if is_inline else "attachment"
        lines = [
            f"Content-Type: {_content_type(part, copy.suffix)}",
            f"Content-Disposition: {disposition}{_name_parameter(new_name, copy.suffix)}",
            *([f"Content-ID: <{content_id}>"] if content_id else []),
            "Content-Transfer-Encoding: base64",
            "",
        ]
        return _lines(lines) + base64.encodebytes(copy.data).replace(b"\n", b"\r\n")


def _content_type(part: Message, new_suffix: str) -> str:
    media_type = (
        MEDIA_TYPES.types_map[True].get(new_suffix) if new_suffix else part.get_content_type()
    )
    # The type of a message allows no base64.
    if not media_type or not _MEDIA_TYPE.fullmatch(media_type) or media_type.startswith("message/"):
        return "application/octet-stream"
    charset = "utf-8" if new_suffix else part.get_content_charset("")
    is_text = media_type.startswith("text/") and _CHARSET.fullmatch(charset)
    return f"{media_type}; charset={charset}" if is_text else media_type


def _name_parameter(name: str, suffix: str) -> str:
    if not name and not suffix:
        return ""
    name = (name or "attachment") + suffix
    if name.isascii():
        return f'; filename="{utils.quote(name)}"'
    return f"; filename*={utils.encode_rfc2231(name, 'utf-8')}"


def _children(part: Message) -> list[Message]:
    return [child for child in part.get_payload() if isinstance(child, Message)]


def _content_id(part: Message) -> str:
    return str(part.get("Content-ID", "")).strip("<> \t\r\n")


def _unwrapped(inner: Message, outer: Message) -> Message:
    """Some programs encode an attached message, which the parser does not expect."""
    encoding = str(outer.get("Content-Transfer-Encoding", "")).strip().lower()
    if encoding == "base64" and not inner.keys():
        return parse(base64.b64decode(_payload(inner) + b"=="))
    return parse(quopri.decodestring(inner.as_bytes())) if encoding == "quoted-printable" else inner


def _payload(part: Message) -> bytes:
    if encoding := part.get("Content-Transfer-Encoding"):
        # The parser does not know "base64 " for base64, and would hand it over undecoded.
        part.replace_header("Content-Transfer-Encoding", str(encoding).strip(' \t\r\n";'))
    payload = part.get_payload(decode=True)
    if any(isinstance(defect, errors.InvalidBase64LengthDefect) for defect in part.defects):
        raise ItemError("it is damaged")  # The parser has handed it over undecoded.
    return payload if isinstance(payload, bytes) else b""


def _text(part: Message) -> str:
    data = _payload(part)
    try:
        text = data.decode(part.get_content_charset() or "utf-8")
    except (LookupError, ValueError):
        text = decode(data)[0]
    return text.replace("\r\n", "\n")


def _utf8(text: str) -> bytes:
    return text.encode(errors="replace")


def _text_part(subtype: str, text: bytes) -> bytes:
    lines = [
        f"Content-Type: text/{subtype}; charset=utf-8",
        "Content-Transfer-Encoding: quoted-printable",
        "",
    ]
    return _lines(lines) + quopri.encodestring(text.replace(b"\r", b"")).replace(b"\n", b"\r\n")


def _lines(lines: Sequence[str]) -> bytes:
    return _utf8("".join(f"{line}\r\n" for line in lines))
