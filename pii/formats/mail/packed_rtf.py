"""The compressed RTF in which Outlook may keep a message's only body, by [MS-OXRTFCP]."""

import struct

# The dictionary that the specification starts with.
_PRESET = (
    rb"{\rtf1\ansi\mac\deff0\deftab720{\fonttbl;}{\f0\fnil \froman \fswiss \fmodern \fscript "
    rb"\fdecor MS Sans SerifSymbolArialTimes New RomanCourier{\colortbl\red0\green0\blue0"
    b"\r\n"
    rb"\par \pard\plain\f0\fs20\b\i\u\tab\tx"
)
_WINDOW = 4096


def unpack_rtf(packed: bytes) -> bytes:
    _, size, method = struct.unpack_from("<II4s", packed)
    if method == b"MELA":
        return packed[16 : 16 + size]
    text, position = bytearray(_PRESET), 16
    while position < len(packed):
        flags = packed[position]
        position += 1
        for bit in range(8):
            if not flags >> bit & 1:
                text += packed[position : position + 1]
                position += 1
                continue
            offset, length = divmod(int.from_bytes(packed[position : position + 2]), 16)
            position += 2
            distance = (len(text) - offset) % _WINDOW
            if distance == 0:
                return bytes(text[len(_PRESET) :])
            for _ in range(length + 2):
                text.append(text[-distance])
    return bytes(text[len(_PRESET) :])
