"""Adding, pacing, testing and removing channels."""

import base64
import secrets
from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet

from memoryreview import db
from memoryreview.accounts import vault
from memoryreview.accounts.mail import Undelivered
from memoryreview.accounts.models import User
from memoryreview.accounts.people import accounts_chain
from memoryreview.accounts.throttle import Limit
from memoryreview.audit.actors import Actor
from memoryreview.audit.chain import record
from memoryreview.errors import Forbidden, Invalid, NotFound
from memoryreview.notices.delivery import deliver, run_courier
from memoryreview.notices.models import Channel, Kind, Pace
from memoryreview.notices.news import Message, link, reviewed_by
from memoryreview.text.content import check_label

MAX_CHANNELS = 50
_ERRANDS = Limit("notice errand", 30, timedelta(minutes=10))


def give_digests() -> None:
    """Where mail is set up, everyone with an address has a daily digest until they turn it off."""
    people = User.objects.exclude(email="").exclude(channels__kind=Kind.MAIL)
    if settings.SENDS_MAIL and (new := list(people.values_list("id", flat=True))):
        digests = [Channel(id=f"mail_{person}", person_id=person, kind=Kind.MAIL, service="E-mail") for person in new]
        with db.writing():
            Channel.objects.bulk_create(digests, ignore_conflicts=True)


def visible_channels(actor: Actor) -> QuerySet[Channel]:
    """An admin also sees others' chats and webhooks, since they lead out of the installation."""
    own = Channel.objects.filter(person_id=actor.id)
    return (own | Channel.objects.exclude(kind=Kind.MAIL) if actor.is_admin else own).select_related("person", "store")


def add_channel(actor: Actor, kind: str, url: str, name: str, store_id: str, origin: str) -> tuple[Channel, str]:
    """Also returns a webhook's signing secret, which is not shown again."""
    if not reviewed_by(actor, store_id):
        raise Forbidden(f"Notices are for reviewers, and you review no {'such ' * bool(store_id)}store.")
    if kind not in (Kind.CHAT, Kind.WEBHOOK):
        raise Invalid("Choose a chat or a webhook.")
    check_label(url := url.strip(), "The address", 2000)
    check_label(name := name.strip(), "The name", 100)
    if "://" in name:
        raise Invalid("The name is shown to admins, so it cannot hold an address.")
    if Channel.objects.filter(person_id=actor.id).count() >= MAX_CHANNELS:
        raise Invalid(f"One person can have {MAX_CHANNELS} channels. Remove one first.")
    secret = "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode() if kind == Kind.WEBHOOK else ""
    channel = Channel(
        id=db.new_id("channel"),
        person_id=actor.id,
        store_id=store_id or None,
        kind=kind,
        name=name,
        encrypted_url=vault.encrypt(url),
        encrypted_secret=secret and vault.encrypt(secret),
        origin=origin,
        pace=Pace.SOON,
    )
    _ERRANDS.spend(actor.id)
    try:
        channel.service = run_courier(channel, None)
    except Undelivered as error:
        raise Invalid(str(error)) from None
    with accounts_chain() as chain:
        channel.save(force_insert=True)
        record(chain, actor, "channel.added", channel=channel.id, service=channel.service, store=store_id)
    return channel, secret


def remove_channel(actor: Actor, channel_id: str) -> None:
    with accounts_chain() as chain:
        channel = _found(visible_channels(actor).exclude(kind=Kind.MAIL), channel_id)
        record(chain, actor, "channel.removed", channel=channel.id, service=channel.service, holder=channel.person_id)
        channel.delete()


def set_pace(actor: Actor, channel_id: str, minutes: int) -> None:
    if minutes not in Pace.values:
        raise Invalid("Choose one of the paces offered.")
    with db.writing():
        own = Channel.objects.filter(person_id=actor.id)
        channel = _found(own.select_for_update(), channel_id)
        # Only a wait that the old pace set: a retry or a sender's claim keeps its time.
        if channel.sent_at and channel.next_at == channel.sent_at + timedelta(minutes=channel.pace):
            channel.next_at = channel.sent_at + timedelta(minutes=minutes)
        channel.pace = minutes
        channel.save(update_fields=["pace", "next_at"])


def send_test(actor: Actor, channel_id: str) -> None:
    channel = _found(Channel.objects.filter(person_id=actor.id), channel_id)
    _ERRANDS.spend(actor.id)
    body = f"Notices from memoryreview will arrive here.\n{link(channel, 'home')}"
    deliver(channel, Message(db.new_id("msg"), "test", "This is a test", body, {"stores": []}))
    with db.writing():
        Channel.objects.filter(id=channel.id).update(failures=0, error="")


def _found(channels: QuerySet[Channel], channel_id: str) -> Channel:
    if channel := channels.filter(id=channel_id).first():
        return channel
    raise NotFound("There is no such channel.")
