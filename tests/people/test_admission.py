import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from memoryreview.accounts import identities, second_factor, standing
from memoryreview.accounts.addresses import set_address
from memoryreview.accounts.models import Invitation, User
from memoryreview.accounts.passwords import reset_path, set_password
from memoryreview.accounts.people import add_person
from memoryreview.audit.actors import operator
from memoryreview.audit.models import Event
from memoryreview.dreams.control import start_dream
from memoryreview.errors import Conflict, Forbidden, NotFound
from memoryreview.review.verify import verify_all
from memoryreview.stores import invitations
from memoryreview.stores.manage import create_store
from memoryreview.stores.models import Grant
from tests.people.conftest import actions, log_in, mailed_path, shown_once, who
from tests.support.cast import PASSWORD, put

KIM = {"username": "kim", "password": PASSWORD}


def test_an_invitation_lets_one_person_in_with_their_roles(admin, boss, mailbox, client):
    form = {"email": "Kim@example.com", "store": admin.store.id, "role": "auditor", "prefix": "team", "days": "7"}
    shown = shown_once(boss.post("/admin/invitations/", form))
    link = mailed_path(mailbox)
    assert shown == f"http://memory.example{link}"
    assert link.split("/")[-2] not in str([*Invitation.objects.values(), *Event.objects.values()])

    assert client.post(link, KIM | {"username": "BOSS"}).status_code == 409
    assert client.post(link, KIM | {"password": "password"}).status_code == 422
    client.post(link, KIM | {"admin": "on"})
    kim = User.objects.get(username=who(client))
    assert (kim.email, kim.is_admin) == ("kim@example.com", False)
    assert list(Grant.objects.values_list("holder_id", "level", "prefix")) == [(kim.id, "auditor", "/team/")]
    assert Client().post(link, KIM | {"username": "twin"}).status_code == 404
    assert actions()[-4:] == ["invitation.made", "person.added", "invitation.accepted", "person.signed_in"]
    assert verify_all(operator()) == []


def test_two_who_opened_one_link_do_not_both_get_in(db):
    invitation, _ = invitations.invite(operator())
    invitations.accept(invitation, "first", PASSWORD)
    with pytest.raises(NotFound):
        invitations.accept(invitation, "second", PASSWORD)


@pytest.mark.parametrize(
    "end",
    [
        lambda boss, made: boss.post("/admin/invitations/", {"revoke": made.id}),
        lambda boss, made: Invitation.objects.update(expires_at=timezone.now()),
        lambda boss, made: invitations.invite(operator(), made.email),
        lambda boss, made: standing.set_active(operator(), boss.person, False),
        lambda boss, made: standing.set_admin(operator(), boss.person, False),
    ],
)
def test_what_ends_an_invitation(boss, client, end):
    add_person(operator(), "other", PASSWORD, is_admin=True)
    made, link = invitations.invite(boss.person.actor, "kim@example.com", is_admin=True)
    assert client.get(link).status_code == 200
    end(boss, made)
    assert client.post(link, KIM).status_code == 404


@pytest.mark.parametrize(
    "wrong",
    [{"days": "0"}, {"days": "31"}, {"role": "king"}, {"prefix": "a.md"}, {"email": "a@b.example\nBcc: c@d.example"}],
)
def test_a_wrong_invitation_is_refused_while_the_admin_is_there(admin, boss, wrong):
    put(admin, {"/a.md": "a"})
    form = {"store": admin.store.id, "role": "owner", "days": "7"}
    assert (boss.post("/admin/invitations/", form | wrong).status_code, Invitation.objects.count()) == (422, 0)


def test_deactivation_ends_access_at_once_and_keeps_history(owner, boss):
    person, client = User.objects.get(id=owner.actor.id), log_in("owner")
    idle, changeset, dream = log_in("owner"), put(owner, {"/a.md": "a"}).changeset, start_dream(owner)
    boss.post(f"/admin/people/{person.id}/", {"active": "no"})
    dream.refresh_from_db()
    assert (who(client), who(log_in("owner")), dream.status) == (None, None, "failed")
    assert "owner" in boss.get(f"/stores/{owner.store.id}/history/{changeset.id}/").text

    boss.post(f"/admin/people/{person.id}/", {"active": "yes"})
    assert who(idle) is None
    assert log_in("owner").get(f"/stores/{owner.store.id}/settings/").status_code == 200
    assert verify_all(operator()) == []


@pytest.mark.parametrize("remove", [standing.set_active, standing.set_admin])
def test_the_last_admin_stays(boss, remove):
    other = add_person(operator(), "other", PASSWORD, is_admin=True)
    remove(boss.person.actor, other, False)
    with pytest.raises(Conflict, match="last admin"):
        remove(operator(), boss.person, False)
    assert boss.get("/admin/").status_code == 200


def test_only_an_admin_changes_someone_else(pat, boss):
    for change in (
        lambda *both: standing.set_active(*both, False),
        lambda *both: standing.set_admin(*both, False),
        lambda *both: set_address(*both, "mine@example.com"),
        lambda *both: set_password(*both, PASSWORD),
        *(standing.end_sessions, reset_path, second_factor.turn_off, identities.disconnect),
    ):
        with pytest.raises(Forbidden):
            change(pat.actor, boss.person)


def test_pages_keep_markup_as_text_and_make_a_fixed_number_of_queries(pat, boss):
    def visit():
        store = create_store(operator(), "<img src=x>")
        invitations.invite(operator(), grants=[(store, "owner", "/<img src=x>/")])
        boss.post(f"/admin/people/{pat.id}/", {"store": store.store.id, "role": "owner", "prefix": "/<img src=x>/"})
        log_in("pat")
        with CaptureQueriesContext(connection) as queries:
            for page in ("/admin/invitations/", f"/admin/people/{pat.id}/", "/accounts/notices/"):
                assert "&lt;img src=x" in (text := boss.get(page).text) and "<img src=x" not in text
        return len(queries)

    assert visit() == visit() == visit()
