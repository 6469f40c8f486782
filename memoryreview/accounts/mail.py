"""E-mail, where the operator has set it up."""

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.mail import EmailMessage
from django.core.validators import validate_email

from memoryreview.errors import Conflict, Invalid


class Undelivered(Conflict):
    pass


def as_address(typed: str) -> str:
    """Empty stays empty. Only ASCII, because some other letters lower to ASCII ones, and so to someone else's."""
    address = typed.strip()
    try:
        if address:
            validate_email(address.encode("ascii").decode() if len(address) <= 254 else "")
    except (ValidationError, UnicodeError):
        raise Invalid(f"{address[:254]!r} is not an e-mail address.") from None
    return address.lower()


def send_mail(address: str, subject: str, body: str) -> None:
    if not settings.SENDS_MAIL:
        raise Undelivered("Mail is not set up on this server.")
    try:
        EmailMessage(subject, body, to=[address], headers={"Auto-Submitted": "auto-generated"}).send()
    except (OSError, ValueError) as error:
        raise Undelivered(f"The mail server did not take the message ({type(error).__name__}).") from None
