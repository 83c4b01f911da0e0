"""EML, and web archives in the same format."""

from pii.formats.mail import message
from pii.formats.shared.walk import Walked

_FORMAT = Walked("mail.eml", message.traverse, second_reading=message.html_texts)
read, write, read_back = _FORMAT.read, _FORMAT.write, _FORMAT.read_back
show_page, covered = _FORMAT.show_page, _FORMAT.covered
