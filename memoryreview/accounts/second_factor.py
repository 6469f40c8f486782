"""Codes from an authenticator app, and recovery codes. django-allauth makes and checks them."""

from datetime import timedelta

from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.mfa.models import Authenticator
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal import auth as totp

from memoryreview.accounts import vault
from memoryreview.accounts.models import User
from memoryreview.accounts.passwords import note_throttled
from memoryreview.accounts.people import changing, require_admin
from memoryreview.accounts.throttle import Limit
from memoryreview.audit.actors import Actor
from memoryreview.audit.chain import record
from memoryreview.errors import Conflict, Invalid, TooMany

GUESSES = Limit("code", 5, timedelta(minutes=15))
# allauth remembers used codes in the cache, which is one process's own.
_USES = Limit("code used", 1, timedelta(minutes=2))
_WRONG = "That code is wrong, or has been used. Wait for the next one."

new_secret = totp.generate_totp_secret


class SecondFactors(DefaultMFAAdapter):  # type: ignore[misc]
    encrypt = staticmethod(vault.encrypt)
    decrypt = staticmethod(vault.decrypt)


def has_second_factor(person: User) -> bool:
    return bool(Authenticator.objects.filter(user=person).exists())


def recovery_codes_left(person: User) -> int:
    codes = Authenticator.objects.filter(user=person, type=Authenticator.Type.RECOVERY_CODES).first()
    return len(RecoveryCodes(codes).get_unused_codes()) if codes else 0


def qr_code(person: User, secret: str) -> str:
    """As SVG, on white whatever the theme."""
    import qrcode
    from qrcode.image.svg import SvgPathFillImage

    image = qrcode.make(SecondFactors().build_totp_url(person, secret), image_factory=SvgPathFillImage)
    return str(image.to_string(encoding="unicode"))


def turn_on(person: User, secret: str, code: str) -> list[str]:
    """Ends the person's sessions, and returns their recovery codes."""
    if not totp.validate_totp_code(secret, _digits(code)):
        raise Invalid("That is not the code that the app should show. Check the time on the device.")
    with changing(person) as chain:
        if has_second_factor(person):
            raise Conflict("Two-factor is on already.")
        totp.TOTP.activate(person, secret)
        person.epoch += 1
        record(chain, person.actor, "second_factor.added")
        return list(RecoveryCodes.activate(person).get_unused_codes())


def renew_recovery_codes(person: User) -> list[str]:
    with changing(person) as chain:
        if not Authenticator.objects.filter(user=person, type=Authenticator.Type.RECOVERY_CODES).delete()[0]:
            raise Conflict("Two-factor is off.")
        record(chain, person.actor, "second_factor.codes_renewed")
        return list(RecoveryCodes.activate(person).get_unused_codes())


def turn_off(actor: Actor, person: User) -> None:
    if actor.id != person.id:
        require_admin(actor)
    with changing(person) as chain:
        if Authenticator.objects.filter(user=person).delete()[0]:
            record(chain, actor, "second_factor.removed", holder=person.id)


def check_code(person: User, typed: str) -> None:
    """Each code works once."""
    code, left = _digits(typed), GUESSES.spend(person.id)
    if not (_is_from_app(person, code) or _is_for_recovery(person, code)):
        if not left:
            note_throttled(person)
        raise Invalid(_WRONG)
    GUESSES.forgive(person.id)


def _is_from_app(person: User, code: str) -> bool:
    app = Authenticator.objects.filter(user=person, type=Authenticator.Type.TOTP).first()
    if not (app and totp.validate_totp_code(vault.decrypt(app.data["secret"]), code)):
        return False
    try:
        _USES.spend(person.id, code)
    except TooMany:
        return False
    return True


def _is_for_recovery(person: User, code: str) -> bool:
    with changing(person) as chain:
        codes = Authenticator.objects.filter(user=person, type=Authenticator.Type.RECOVERY_CODES).first()
        if used := bool(codes and RecoveryCodes(codes).validate_code(code)):
            record(chain, person.actor, "second_factor.recovered")
        return used


def _digits(typed: str) -> str:
    return "".join(character for character in typed[:100] if character in "0123456789")
