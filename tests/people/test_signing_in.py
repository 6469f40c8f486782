from dataclasses import replace
from datetime import timedelta

import pytest
from allauth.mfa.models import Authenticator
from django.core.cache import cache
from django.test import Client
from django.utils import timezone

from memoryreview.accounts import passwords
from memoryreview.accounts.models import Tally
from memoryreview.accounts.passwords import reset_path
from memoryreview.accounts.people import add_person
from memoryreview.accounts.standing import set_active
from memoryreview.audit.actors import operator
from tests.people.conftest import actions, code_for, log_in, mailed_path, shown_once, turn_on_two_factor, who
from tests.support.cast import PASSWORD

NEW = "another long password"


@pytest.mark.parametrize(("asked", "given"), [("/admin/?q=1", "/admin/?q=1"), ("//else.example/", "/"), ("", "/")])
def test_signing_in_leads_on_only_within_the_site(pat, asked, given):
    client = log_in(" PAT ", next=asked)
    assert (client.answer["Location"], who(client), actions()[-1]) == (given, "pat", "person.signed_in")


@pytest.mark.parametrize("name", ["pat", "nobody"])
def test_guesses_run_out_alike_whether_or_not_the_name_exists(pat, name):
    spellings = [name, name.upper(), f" {name}"] * 4
    assert [log_in(spelling, "guess").answer.status_code for spelling in spellings] == [200] * 10 + [429] * 2
    assert "Try again in 15 minutes" in log_in(name).answer.text
    assert actions().count("person.throttled") == (name == "pat")


def test_a_strangers_guesses_lock_out_neither_others_nor_the_owners_browser(pat):
    add_person(operator(), "sam", PASSWORD)
    own, other = log_in("pat"), log_in("sam")
    for client in (own, other):
        client.post("/accounts/logout/")
    for _ in range(10):
        log_in("pat", "guess")
    assert who(log_in("pat")) is who(log_in("pat", client=other)) is None
    assert (who(log_in("sam")), who(log_in("pat", client=own))) == ("sam", "pat")
    Tally.objects.update(until=timezone.now())
    assert who(log_in("pat")) == "pat"


@pytest.fixture
def low_limits(monkeypatch):
    for name, tries in (("GUESSES", 2), ("AT_ONE_NAME", 4), ("FROM_ONE_NETWORK", 3)):
        monkeypatch.setattr(passwords, name, replace(getattr(passwords, name), tries=tries))


def status_from(address, name, password="guess", **headers):
    return log_in(name, password, Client(REMOTE_ADDR=address, **headers)).answer.status_code


def test_one_address_cannot_lock_a_person_out_and_many_cannot_guess_without_end(pat, low_limits):
    own = log_in("pat")
    assert [status_from("192.0.2.1", "pat") for _ in range(6)] == [200] * 2 + [429] * 4
    assert status_from("192.0.2.2", "pat", PASSWORD) == 302
    assert [status_from(f"192.0.2.{n}", "pat") for n in (3, 4, 5)] == [200, 200, 429]
    assert log_in("pat", client=own).answer.status_code == 302


def test_one_network_cannot_try_endless_names_and_signing_in_neither_counts_nor_helps(pat, low_limits):
    assert [status_from("2001:db8::1", "pat", PASSWORD) for _ in range(4)] == [302] * 4
    tries = [("a", "guess"), ("b", "guess"), ("pat", PASSWORD), ("c", "guess"), ("d", "guess")]
    assert [status_from(f"2001:db8::{n}", *each) for n, each in enumerate(tries)] == [200, 200, 302, 200, 429]
    assert status_from("2001:db8:1::1", "e") == 200


@pytest.mark.parametrize(("public_url", "from_elsewhere"), [("", 429), ("http://localhost", 200)])
def test_only_a_proxys_own_word_on_the_address_is_taken(db, low_limits, settings, public_url, from_elsewhere):
    settings.PUBLIC_URL = public_url
    one_place = ["192.0.2.1", "198.51.100.1, 192.0.2.1:5000", "[::ffff:192.0.2.1]:5001", "198.51.100.2,192.0.2.1"]
    answers = [status_from("127.0.0.1", said, HTTP_X_FORWARDED_FOR=said) for said in (*one_place, "192.0.2.2")]
    assert answers == [200, 200, 200, 429, from_elsewhere]


def test_changing_a_password_takes_the_old_one_and_ends_other_sessions(pat):
    here, there = log_in("pat"), log_in("pat")
    for old, new in (("wrong", NEW), (PASSWORD, "short")):
        assert here.post("/accounts/", {"password": old, "new_password": new}).status_code == 422
    here.post("/accounts/", {"password": PASSWORD, "new_password": NEW})
    assert [who(client) for client in (here, there, log_in("pat"), log_in("pat", NEW))] == ["pat", None, None, "pat"]


def test_signing_out_everywhere_else(pat):
    here, there = log_in("pat"), log_in("pat")
    here.post("/accounts/", {"sign_out": ""})
    assert (who(here), who(there)) == ("pat", None)


def test_a_mailed_link_resets_once_and_lifts_the_throttle(pat, mailbox, client):
    for _ in range(10):
        log_in("pat", "guess")
    pages = [client.post("/accounts/forgot/", {"username": name}).text for name in ("nobody", "PAT@example.com")]
    assert all("Check your mail" in page for page in pages)
    link = mailed_path(mailbox)
    assert client.post(link, {"password": "short"}).status_code == 422
    client.post(link, {"password": NEW})
    assert who(client) == who(log_in("pat", NEW)) == "pat"
    assert Client().post(link, {"password": PASSWORD}).status_code == 404


def test_reset_mail_is_rationed_and_not_for_those_without_a_password(pat, mailbox, client):
    add_person(operator(), "sam", None, email="sam@example.com")
    for name in ["sam", *["pat"] * 5]:
        client.post("/accounts/forgot/", {"username": name})
    assert actions().count("password.link_mailed") == 3
    assert all(pat.id in mailed_path(mailbox) for _ in range(3))


def test_an_admins_link_ends_earlier_ones_and_expires(pat, boss, settings):
    first, second = (shown_once(boss.post(f"/admin/people/{pat.id}/", {"reset": ""})) for _ in range(2))
    assert [Client().get(link).status_code for link in (first, second)] == [404, 200]
    settings.PASSWORD_RESET_TIMEOUT = -1
    assert Client().get(second).status_code == 404


def test_an_address_counts_only_once_its_holder_has_opened_the_link(pat, boss, mailbox):
    client = log_in("pat")
    assert client.post("/accounts/", {"email": "new@example.com", "password": "wrong"}).status_code == 422
    client.post("/accounts/", {"email": "New@example.com", "password": PASSWORD})
    assert mailbox[0]["To"] == "new@example.com"
    link = mailed_path(mailbox)
    assert boss.get(link).status_code == 404
    pat.refresh_from_db()
    assert pat.email == "pat@example.com"
    assert [client.get(link).status_code for _ in range(2)] == [302, 404]
    pat.refresh_from_db()
    assert pat.email == "new@example.com"


def second_step(code, **more):
    client = log_in("pat", **more)
    assert (client.answer["Location"], who(client)) == ("/accounts/code/", None)
    client.answer = client.post("/accounts/code/", {"code": code})
    return client


def test_two_factor_takes_a_code_and_each_code_once(pat):
    here, there = log_in("pat"), log_in("pat")
    secret, recovery = turn_on_two_factor(here)
    assert (who(here), who(there), len(recovery)) == ("pat", None, 10)
    assert secret not in str(list(Authenticator.objects.values()))
    for code in (code_for(secret, 1), recovery[0]):
        assert second_step(f"{code[:3]} {code[3:]}", next="/admin/").answer["Location"] == "/admin/"
        cache.clear()
        assert who(second_step(code)) is None
    assert "9 recovery codes" in here.get("/accounts/two-factor/").text

    renewed = shown_once(here.post("/accounts/two-factor/", {"renew": "", "password": PASSWORD})).split()
    assert (who(second_step(recovery[1])), who(second_step(renewed[0]))) == (None, "pat")
    assert here.post("/accounts/two-factor/", {"turn_off": "", "password": "wrong"}).status_code == 422
    here.post("/accounts/two-factor/", {"turn_off": "", "password": PASSWORD})
    assert who(log_in("pat")) == "pat"


def test_two_factor_stays_off_until_the_app_shows_the_right_code(pat):
    client = log_in("pat")
    secret = shown_once(client.get("/accounts/two-factor/"))
    answer = client.post("/accounts/two-factor/", {"secret": secret, "code": "é", "password": PASSWORD})
    assert (answer.status_code, shown_once(answer), who(log_in("pat"))) == (422, secret, "pat")


def test_signing_in_again_gives_no_more_guesses_at_the_code(pat):
    secret, _ = turn_on_two_factor(log_in("pat"))
    assert [second_step("").answer.status_code for _ in range(5)] == [422] * 5
    assert second_step(code_for(secret)).answer.status_code == 429
    Tally.objects.update(until=timezone.now() - timedelta(seconds=1))
    assert who(second_step(code_for(secret))) == "pat"


def test_a_reset_link_does_not_get_past_two_factor_but_an_admin_can(pat, boss, client):
    turn_on_two_factor(log_in("pat"))
    assert client.post(reset_path(operator(), pat), {"password": NEW})["Location"] == "/accounts/code/"
    assert who(client) is None
    boss.post(f"/admin/people/{pat.id}/", {"remove_second_factor": ""})
    assert who(log_in("pat", NEW)) == "pat"


def test_deactivation_stops_a_sign_in_half_way(pat):
    secret, _ = turn_on_two_factor(log_in("pat"))
    client = log_in("pat")
    set_active(operator(), pat, False)
    assert client.post("/accounts/code/", {"code": code_for(secret)})["Location"] == "/accounts/login/"
