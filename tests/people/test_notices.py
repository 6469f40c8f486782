import json
import threading
from datetime import timedelta

import pytest
from django.utils import timezone
from standardwebhooks import Webhook

from memoryreview.accounts.addresses import set_address
from memoryreview.accounts.models import User
from memoryreview.accounts.standing import set_active
from memoryreview.audit.actors import operator
from memoryreview.audit.models import Event
from memoryreview.dreams.control import start_dream
from memoryreview.errors import Forbidden, Invalid, NotFound
from memoryreview.jobs.leases import fail
from memoryreview.jobs.models import Job
from memoryreview.notices import courier, delivery, sending
from memoryreview.notices.channels import add_channel, remove_channel, send_test
from memoryreview.notices.models import Channel
from memoryreview.notices.news import news_for
from memoryreview.notices.sending import send_round
from memoryreview.review.deciders import require_approvers
from memoryreview.stores.grants import grant
from memoryreview.stores.manage import create_store
from memoryreview.stores.models import Store
from tests.people.conftest import shown_once
from tests.people.servers import Receiver
from tests.support.cast import client_of, judge, suggest
from tests.support.services import free_port, wait_for

PAGE = "/accounts/notices/"
PRIVATE = "zanzibar"


def propose(access, path):
    return suggest(access, {f"{path}{PRIVATE}.md": PRIVATE}, PRIVATE, reason=PRIVATE)


def fail_a_dream(access):
    fail(Job.objects.filter(id=start_dream(access).id), PRIVATE)


def later():
    Channel.objects.update(next_at=timezone.now() - timedelta(seconds=1))
    send_round()


def with_address(access):
    set_address(operator(), person := User.objects.get(id=access.actor.id), f"{person.username}@example.com")
    return person


def hook(access, url, kind="webhook"):
    return add_channel(access.actor, kind, url, "", "", "http://memory.example")[0]


def test_a_webhook_is_signed_and_holds_only_counts_and_links(owner, receiver, caplog):
    client = client_of(owner)
    secret = shown_once(client.post(PAGE, {"kind": "webhook", "url": f"{receiver.url}/t0ken"}))
    propose(owner, "/a"), propose(owner, "/b"), fail_a_dream(owner)
    send_round()
    ((headers, body),) = receiver.got
    pages = f"http://testserver/stores/{owner.store.id}"
    assert Webhook(secret).verify(body, headers)["data"]["stores"] == [
        {"store_id": owner.store.id, "store_name": "notes", "proposals_waiting": 2, "dreams_failed": 1}
        | {"review_url": f"{pages}/review/", "dreams_url": f"{pages}/dreams/"}
    ]
    receiver.status = 410
    refused = client.post(PAGE, {"channel": Channel.objects.get().id, "test": ""}).text
    assert "answered 410" in refused
    kept = f"{refused} {list(Channel.objects.values())} {list(Event.objects.values())} {caplog.text}"
    assert "t0ken" not in kept and secret not in kept


def test_a_chat_gets_a_stores_name_without_its_markup(owner, receiver):
    Store.objects.update(name="<!channel> @all [a](http://e.example)")
    channel = hook(owner, f"mmost://127.0.0.1:{receiver.port}/t0ken", "chat")
    propose(owner, "/a")
    send_round()
    text = json.loads(receiver.got[0][1])["text"]
    assert "channel all a http e example: 1 proposal awaits review" in text
    assert f"http://memory.example/stores/{owner.store.id}/review/" in text
    assert (channel.service, PRIVATE in receiver.got[0][1]) == ("Mattermost", False)


def test_a_digest_comes_when_there_is_news_and_no_more_often_than_asked(owner, mailbox):
    with_address(owner)
    send_round()
    first = propose(owner, "/a")
    send_round()
    second = propose(owner, "/b")
    send_round()
    assert [message["Subject"] for message in mailbox] == ["memoryreview: 1 proposal awaits review"]
    later(), later()
    judge(owner, "reject", first, second)
    fail_a_dream(owner)
    later(), later()
    assert [message["Subject"][14:] for message in mailbox[1:]] == ["2 proposals await review", "1 dream failed"]
    assert PRIVATE not in "".join(message.get_content() for message in mailbox)

    client_of(owner).post(PAGE, {"channel": Channel.objects.get().id, "pace": "0"})
    propose(create_store(operator(), "other"), "/c"), fail_a_dream(owner)
    later()
    assert len(mailbox) == 3


def test_each_person_hears_only_of_what_they_may_see_and_review(admin, owner, auditor, member, mailbox):
    people = [with_address(access) for access in (owner, auditor, member("reviewer", "/team/"), member("reviewer"))]
    send_round()
    set_active(operator(), people[-1], False)
    propose(admin, "/team/"), propose(admin, "/other/"), propose(create_store(operator(), "apart"), "/a")
    fail_a_dream(admin)
    send_round()
    assert {message["To"]: message["Subject"][14:] for message in mailbox} == {
        "owner@example.com": "2 proposals await review, 1 dream failed",
        "reviewerteam@example.com": "1 proposal awaits review",
    }
    grant(admin, people[0], "auditor")
    propose(admin, "/other/more")
    later()
    assert len(mailbox) == 2


def test_what_waits_only_for_others_is_no_news(owner, reviewer, mailbox):
    require_approvers(owner, 2)
    for access in (owner, reviewer):
        with_address(access)
    suggest(owner, {"/a.md": "a"})
    send_round()
    assert [message["To"] for message in mailbox] == ["reviewer@example.com"]


def test_a_failure_is_shown_and_tried_again_under_the_same_id(owner, receiver):
    hook(owner, receiver.url)
    propose(owner, "/a")
    receiver.status = 503
    send_round(), send_round()
    assert "The webhook answered 503. It has failed 1 time" in client_of(owner).get(PAGE).text
    receiver.status = 204
    later(), later()
    first, second = (headers["webhook-id"] for headers, _ in receiver.got)
    assert (first, Channel.objects.get().error) == (second, "")


def test_a_silent_receiver_or_mail_server_holds_up_no_other(owner, receiver, mailbox, settings, monkeypatch):
    hook(owner, receiver.url), with_address(owner), propose(owner, "/a")
    receiver.before_answering = (released := threading.Event()).wait
    monkeypatch.setattr(delivery, "TIME_LIMIT_SECONDS", 1)
    settings.EMAIL_PORT = free_port()
    send_round()
    released.set()
    assert dict(Channel.objects.values_list("kind", "error")) == {
        "webhook": "There was no answer in 1 seconds.",
        "mail": "The mail server did not take the message (ConnectionRefusedError).",
    }


def test_a_mail_server_that_is_down_does_not_hold_up_chats(owner, member, receiver, mailbox, settings):
    for number in range(sending.FAILURES_PER_ROUND + 2):
        with_address(member("reviewer", name=f"r{number}"))
    send_round()
    hook(owner, receiver.url), propose(owner, "/a")
    settings.EMAIL_PORT = free_port()
    send_round()
    assert (len(receiver.got), Channel.objects.filter(failures=1).count()) == (1, sending.FAILURES_PER_ROUND)
    settings.EMAIL_PORT = mailbox.port
    later()
    assert len(mailbox) == sending.FAILURES_PER_ROUND + 2


def test_send_due_waits_for_no_round_and_starts_no_second_one(monkeypatch):
    rounds, released = [], threading.Event()
    monkeypatch.setattr(sending, "_REST_SECONDS", 0)
    monkeypatch.setattr(sending, "_busy", busy := threading.Lock())
    monkeypatch.setattr(sending, "send_round", lambda: (rounds.append(1), released.wait()))
    sending.send_due(), sending.send_due()
    assert wait_for(lambda: rounds, "a round") == [1]
    released.set()
    wait_for(lambda: not busy.locked(), "its end")


def test_a_sender_that_dies_delays_the_message(owner, mailbox, monkeypatch):
    with_address(owner), propose(owner, "/a")
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(sending, "deliver", lambda *_: exit())
        send_round()
    send_round()
    assert mailbox == []
    later()
    assert len(mailbox) == 1


def test_senders_that_all_saw_the_news_send_it_once(owner, mailbox, monkeypatch):
    with_address(owner), propose(owner, "/a")

    def overtaken(channel):
        news = news_for(channel)
        monkeypatch.undo()
        send_round()
        return news

    monkeypatch.setattr(sending, "news_for", overtaken)
    send_round()
    assert len(mailbox) == 1


@pytest.mark.parametrize(
    ("kind", "url"),
    [("webhook", "http://127.0.0.1:{}/"), ("chat", "mmost://localhost:{}/t0ken")],
)
def test_an_internal_address_takes_the_operators_leave(owner, receiver, kind, url):
    with Receiver().running() as inside, pytest.raises(delivery.Undelivered, match="internal"):
        send_test(owner.actor, hook(owner, url.format(inside.port), kind).id)
    assert inside.got == []


def test_a_redirect_does_not_lead_inside(owner, receiver):
    with Receiver().running() as inside, pytest.raises(delivery.Undelivered, match="internal"):
        receiver.status, receiver.headers = 307, {"location": inside.url}
        send_test(owner.actor, hook(owner, f"mmost://127.0.0.1:{receiver.port}/t0ken?redirect=yes", "chat").id)
    assert (len(receiver.got), inside.got) == (1, [])


def test_which_addresses_may_be_called():
    inside = "127.0.0.2 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 ::1 fd00::1 ::ffff:10.0.0.1 name"
    assert not any(courier.may_call(address, 443, set()) for address in inside.split())
    assert courier.may_call("93.184.216.34", 443, set())
    allowed = courier.allowed_places(["10.0.0.1", "10.0.0.2:8065", "10.0.0.3:no port"])
    assert allowed == {("10.0.0.1", None), ("10.0.0.2", 8065)}
    assert [courier.may_call(f"10.0.0.{last}", 443, allowed) for last in (1, 2)] == [True, False]


@pytest.mark.parametrize(
    ("url", "service"),
    [
        ("https://hooks.slack.com/services/T0/B0/abc", "Slack"),
        ("https://discord.com/api/webhooks/1234567890/abcdefghij", "Discord"),
        ("https://chat.googleapis.com/v1/spaces/AAA/messages?key=k&token=t", "Google Chat"),
        ("https://a.b.logic.azure.com:443/workflows/ab/triggers/manual/paths/invoke?sig=s", "Microsoft Teams"),
        ("slack://T0/B0/abc?template=/notes.json", None),
        *(
            (url, None)
            for url in ("syslog://", "dbus://", "file:///notes", "json://localhost", "https://e.example", "")
        ),
    ],
)
def test_only_known_chats_are_taken(url, service):
    """Without a message, nothing is called."""
    assert courier.to_chat(url, None).get("service") == service


def test_a_channel_is_its_owners_and_an_admin_can_only_remove_it(owner, auditor, reviewer, boss, receiver):
    with pytest.raises(Forbidden):
        hook(auditor, receiver.url)
    with pytest.raises(Invalid):
        hook(owner, "file:///notes")
    channel = hook(owner, receiver.url)
    for attempt, actor in (
        (remove_channel, reviewer.actor),
        (send_test, reviewer.actor),
        (send_test, boss.person.actor),
    ):
        with pytest.raises(NotFound):
            attempt(actor, channel.id)
    assert "Added by owner" in boss.get(PAGE).text
    boss.post(PAGE, {"channel": channel.id, "remove": ""})
    assert (Channel.objects.count(), receiver.got) == (0, [])
