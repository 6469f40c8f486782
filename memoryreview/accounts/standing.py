"""Who is an admin, and who may still come in."""

from memoryreview.accounts.models import Invitation, User
from memoryreview.accounts.people import changing, require_admin
from memoryreview.audit.actors import Actor
from memoryreview.audit.chain import record
from memoryreview.errors import Conflict
from memoryreview.jobs.leases import fail
from memoryreview.jobs.models import Job


def set_admin(actor: Actor, person: User, is_admin: bool) -> None:
    require_admin(actor)
    with changing(person) as chain:
        if person.is_admin != is_admin:
            if not is_admin:
                _step_down(person)
            person.is_admin = is_admin
            record(chain, actor, "person.promoted" if is_admin else "person.demoted", holder=person.id)


def set_active(actor: Actor, person: User, is_active: bool) -> None:
    """Their name, roles and history stay, so that they can be let in again."""
    require_admin(actor)
    with changing(person) as chain:
        if person.is_active != is_active:
            if not is_active:
                _step_down(person)
                fail(Job.objects.filter(actor_id=person.id), "Whoever started this no longer has access.")
            person.is_active = is_active
            person.epoch += 1
            record(chain, actor, "person.reactivated" if is_active else "person.deactivated", holder=person.id)


def end_sessions(actor: Actor, person: User) -> None:
    if actor.id != person.id:
        require_admin(actor)
    with changing(person) as chain:
        person.epoch += 1
        record(chain, actor, "person.signed_out", holder=person.id)


def _step_down(person: User) -> None:
    """An open invitation would be a way back in."""
    others = User.objects.filter(is_admin=True, is_active=True).exclude(id=person.id)
    if person.is_admin and person.is_active and not others.exists():
        raise Conflict(f"{person.username} is the last admin. Make someone else an admin first.")
    Invitation.objects.filter(actor_id=person.id).delete()
