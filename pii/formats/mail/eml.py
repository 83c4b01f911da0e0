"""EML, and web archives in the same format."""

from pii.formats.mail import message
from pii.formats.shared.walk import Walked

FORMAT = Walked("mail.eml", message.traverse, second_reading=message.html_texts).declared()
