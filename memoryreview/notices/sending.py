"""Sends what is due. Any number of processes may do so at once."""

import logging
import threading
import time
from datetime import timedelta

from django.conf import settings
from django.db import connection
from django.db.models import Case, When
from django.utils import timezone

from memoryreview import db
from memoryreview.errors import Refusal
from memoryreview.jobs.leases import OUTAGE
from memoryreview.notices.channels import give_digests
from memoryreview.notices.delivery import deliver
from memoryreview.notices.models import Channel, Kind, Pace
from memoryreview.notices.news import News, news_for

FAILURES_PER_ROUND = 5
_CLAIM = timedelta(minutes=5)
_LONGEST_RETRY_MINUTES = 60
_REST_SECONDS = 50
_busy = threading.Lock()

logger = logging.getLogger(__name__)


def send_due() -> None:
    """Returns at once, so that a slow receiver holds up no other chore. A process makes about one round a minute."""
    if _busy.acquire(blocking=False):
        threading.Thread(target=_round_and_rest, daemon=True).start()


def _round_and_rest() -> None:
    try:
        send_round()
    except OUTAGE as error:
        logger.warning("Notices must wait for the database: %s", error)
    except Exception:
        logger.exception("Notices will be tried again")
    finally:
        connection.close()
        time.sleep(_REST_SECONDS)
        _busy.release()


def send_round() -> None:
    give_digests()
    due = Channel.objects.filter(next_at__lte=timezone.now(), person__is_active=True).exclude(pace=Pace.OFF)
    due = due.exclude(kind=Kind.MAIL, person__email="") if settings.SENDS_MAIL else due.exclude(kind=Kind.MAIL)
    # What has failed goes last, then mail, of which one silent server can hold up hundreds.
    in_turn, failed = due.order_by("failures", Case(When(kind=Kind.MAIL, then=1), default=0), "next_at"), 0
    for channel_id in list(in_turn.values_list("id", flat=True)):
        # Read at its turn, as it and its person are by then.
        channel = due.select_related("person").filter(id=channel_id).first()
        if channel and (news := news_for(channel)):
            failed += not _send(channel, news)
        if failed == FAILURES_PER_ROUND:
            break


def _send(channel: Channel, news: News) -> bool:
    """False if it was tried and failed."""
    row, claimed_until = Channel.objects.filter(id=channel.id), timezone.now() + _CLAIM
    with db.writing():
        # The claim runs out by itself, so a sender that dies delays the message and does not lose it.
        if not row.filter(next_at=channel.next_at).update(next_at=claimed_until):
            return True
    try:
        deliver(channel, news.message)
    except Refusal as refusal:
        logger.warning("The notice for %s will be tried again; its page says why: %s", channel.id, refusal)
        wait = timedelta(minutes=min(2**channel.failures, _LONGEST_RETRY_MINUTES))
        outcome = {"next_at": timezone.now() + wait, "failures": channel.failures + 1, "error": str(refusal)}
    else:
        outcome = {
            "sent_at": (now := timezone.now()),
            "next_at": now + timedelta(minutes=channel.pace),
            "told_proposals": news.told_proposals,
            "told_dreams": news.told_dreams,
            "failures": 0,
            "error": "",
        }
    with db.writing():
        row.filter(next_at=claimed_until).update(**outcome)
    return not outcome["error"]
