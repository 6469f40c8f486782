"""Secrets that the server must be able to read again. The database alone does not give them away."""

from base64 import urlsafe_b64encode
from typing import TYPE_CHECKING

from django.utils.crypto import salted_hmac

from memoryreview.errors import Conflict

if TYPE_CHECKING:
    from cryptography.fernet import Fernet


def _cipher() -> "Fernet":
    from cryptography.fernet import Fernet

    return Fernet(urlsafe_b64encode(salted_hmac("vault", "", algorithm="sha256").digest()))


def encrypt(secret: str) -> str:
    return _cipher().encrypt(secret.encode()).decode()


def decrypt(encrypted: str) -> str:
    from cryptography.fernet import InvalidToken

    try:
        return _cipher().decrypt(encrypted.encode()).decode()
    except InvalidToken:
        raise Conflict(
            "The server's secret key has changed since this was saved. It must be removed and set up again."
        ) from None
