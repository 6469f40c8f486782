import httpx
import pytest
from django.test import Client

from memoryreview.accounts.models import User
from memoryreview.accounts.standing import set_active
from memoryreview.audit.actors import operator
from memoryreview.stores.invitations import invite
from tests.people.conftest import code_for, log_in, turn_on_two_factor, who
from tests.people.servers import Provider
from tests.support.cast import PASSWORD
from tests.support.services import free_port

PAT = {"sub": "1", "email": "PAT@example.com", "email_verified": True}


def callback_for(client, start="/accounts/sso/", **form):
    answer = httpx.get(client.post(start, form).context["address"])
    return httpx.get(answer.headers["location"]).headers["location"]


def sign_on(provider, claims, client=None, /, **more):
    provider.claims, client = claims, client or Client()
    client.answer = client.get(callback_for(client, **more))
    return client


def test_a_verified_address_connects_once_and_the_subject_counts_from_then_on(pat, provider):
    client = sign_on(provider, PAT, next="/admin/")
    assert (who(client), client.answer["Location"]) == ("pat", "/admin/")
    assert who(sign_on(provider, {"sub": "1", "email": "moved@example.com"})) == "pat"
    assert who(sign_on(provider, PAT | {"sub": "next holder of the address"})) is None


@pytest.mark.parametrize(
    "claims",
    [
        {"email": "pat@example.com"},
        {"email": "pat@example.com", "email_verified": False},
        {"email": "pat@example.com", "email_verified": "false"},
        {"email": "kim@example.com"},
        {"email": "\N{KELVIN SIGN}im@example.com", "email_verified": True},
        {"email": "stranger@example.com", "email_verified": True},
        {"email": "", "email_verified": True},
        {"preferred_username": "pat"},
    ],
)
def test_the_provider_neither_signs_up_nor_takes_over(pat, boss, provider, claims):
    invite(operator(), "kim@example.com")
    invite(operator())
    client = sign_on(provider, {"sub": "1", **claims})
    assert (client.answer.status_code, who(client)) == (403, None)
    assert list(User.objects.values_list("identity", flat=True)) == ["", ""]


@pytest.mark.parametrize("forged", [{"aud": "theirs"}, {"iss": "https://else.example"}, {"exp": 1}, {"sub": "2"}])
def test_a_token_that_is_not_for_this_sign_on_is_refused(pat, provider, forged):
    provider.forged = forged
    client = sign_on(provider, PAT)
    assert (client.answer.status_code, who(client)) == (409, None)


def test_the_way_back_works_once_and_only_in_the_browser_that_left(pat, provider, client):
    provider.claims = PAT
    callback = callback_for(client)
    assert [browser.get(callback).status_code for browser in (Client(), client, client)] == [409, 302, 409]


def test_another_providers_subject_of_the_same_name_is_someone_else(pat, provider, settings):
    sign_on(provider, PAT)
    with Provider().running() as other:
        settings.OIDC_ISSUER = other.url
        assert who(sign_on(other, {"sub": "1"})) is None


def test_each_fault_says_what_it_is(pat, provider, settings, client):
    assert "cancelled" in client.get(callback_for(client) + "&error=access_denied").text
    settings.OIDC_CLIENT_SECRET = "wrong"
    assert "id and secret" in sign_on(provider, PAT).answer.text
    settings.OIDC_ISSUER = f"http://127.0.0.1:{free_port()}"
    assert "could not be reached" in client.post("/accounts/sso/").text


def test_an_invitation_is_taken_up_by_its_address_or_by_its_link(admin, provider):
    invite(operator(), "kim@example.com", [(admin, "reviewer", "/")])
    kim = sign_on(provider, {"sub": "1", "email": "kim@example.com", "email_verified": True})
    assert (who(kim), kim.get(f"/stores/{admin.store.id}/").status_code) == ("kim", 200)

    link = invite(operator())[1]
    assert sign_on(provider, {"sub": "1"}, start=link, username="twin", provider="").answer.status_code == 409
    assert who(sign_on(provider, {"sub": "2"}, start=link, username="lee", provider="")) == "lee"
    assert [person.has_usable_password() for person in User.objects.all()] == [False, False]
    assert kim.post("/accounts/", {"new_password": PASSWORD}).status_code == 422


def test_connecting_takes_the_password_and_an_admin_can_undo_it(pat, boss, provider):
    client = log_in("pat")
    assert client.post("/accounts/", {"connect": "", "password": "wrong"}).status_code == 422
    sign_on(provider, {"sub": "1"}, client, start="/accounts/", connect="", password=PASSWORD)
    assert who(sign_on(provider, {"sub": "1"})) == "pat"
    boss.post(f"/admin/people/{pat.id}/", {"disconnect": ""})
    assert who(client) is who(sign_on(provider, {"sub": "1"})) is None


def test_two_factor_and_deactivation_hold_for_sign_on_too(pat, provider):
    secret, _ = turn_on_two_factor(log_in("pat"))
    client = sign_on(provider, PAT)
    assert who(client) is None
    client.post("/accounts/code/", {"code": code_for(secret)})
    assert who(client) == "pat"
    set_active(operator(), pat, False)
    assert (who(client), sign_on(provider, PAT).answer.status_code) == (None, 403)


def test_without_a_password_only_a_fresh_sign_on_changes_two_factor(db, provider):
    client = sign_on(provider, {"sub": "1"}, start=invite(operator())[1], username="lee", provider="")
    turn_on_two_factor(client)
    session = client.session
    session["signed_in_at"] -= 601
    session.save()
    assert "sign out and in again" in client.post("/accounts/two-factor/", {"turn_off": ""}).text
