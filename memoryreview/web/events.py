"""Audit events as sentences."""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.urls import reverse

from memoryreview.audit.models import Event
from memoryreview.stores.models import Store
from memoryreview.text.counting import counted
from memoryreview.web.names import names_of
from memoryreview.web.tags import words

_SENTENCES = {
    "agent.added": "added the agent {holder}",
    "approvers.set": "set the number of approvers to {approvers}",
    "change.kept": "kept a change made outside review",
    "change.restored": "undid a change made outside review",
    "changeset.committed": "changed files",
    "dream.archived": "archived a dream",
    "dream.canceled": "canceled a dream",
    "dream.completed": "ended with {proposals}",
    "dream.started": "started a dream",
    "dream.visited": "finished a dream of its own",
    "dreams.configured": "changed how the store dreams",
    "file.confirmed": "confirmed that a file is still true",
    "grant.given": "gave {holder} {level} access{part}",
    "grant.revoked": "took {level} access{part} from {holder}",
    "key.added": "made a key for {holder}",
    "key.revoked": "revoked a key of {holder}",
    "link.added": "linked a {kind} copy",
    "link.released": "chose to {choice} held deletions",
    "link.removed": "removed a link",
    "path.opened": "opened a path to direct writes",
    "path.protected": "protected a path",
    "path.reserved": "reserved a path for {holder}",
    "person.added": "added {holder}",
    "proposal.decided": "{decided}",
    "proposal.commented": "commented on a proposal",
    "person.address_changed": "changed the e-mail address of {holder}",
    "person.deactivated": "deactivated {holder}",
    "person.demoted": "took admin rights from {holder}",
    "person.promoted": "made {holder} an admin",
    "person.reactivated": "reactivated {holder}",
    "person.signed_in": "signed in by {way}",
    "person.signed_out": "ended the other sessions of {holder}",
    "person.throttled": "was named in too many failed sign-ins",
    "password.changed": "changed the password of {holder}",
    "password.link_made": "made a reset link for {holder}",
    "password.link_mailed": "was mailed a reset link",
    "password.reset": "chose a new password by link",
    "second_factor.added": "turned two-factor on",
    "second_factor.codes_renewed": "made new recovery codes",
    "second_factor.recovered": "used a recovery code",
    "second_factor.removed": "turned two-factor off for {holder}",
    "sign_on.connected": "connected single sign-on",
    "sign_on.disconnected": "disconnected single sign-on for {holder}",
    "invitation.accepted": "accepted an invitation",
    "invitation.made": "made an invitation",
    "invitation.revoked": "revoked an invitation",
    "channel.added": "added a channel for notices: {service}",
    "channel.removed": "removed a channel of {holder}: {service}",
    "proposals.made": "proposed",
    "proposals.stale": "found proposals stale",
    "recheck.removed": "took away a file's re-check interval",
    "recheck.set": "had a file re-checked every {days} days",
    "questions.changed": "changed the questions",
    "questions.settled": "took the facts that a run of the questions lost as meant",
    "request.refused": "was refused: {attempt} (no. {count} in the hour)",
    "rows.redacted": "erased text from {count} records",
    "session.excluded": "excluded a session from dreams",
    "session.included": "let dreams read a session again",
    "session.withdrawn": "withdrew a session",
    "sessions.deleted": "deleted sessions",
    "sessions.accepted": "accepted another store's sessions",
    "sessions.offered": "offered the store's sessions to another",
    "sessions.unshared": "stopped sharing sessions",
    "sessions.reported": "reported sessions",
    "source.added": "added a source",
    "source.deleted": "deleted a source",
    "source.replaced": "replaced a source",
    "store.archived": "archived the store",
    "store.configured": "changed settings",
    "store.created": "made the store",
    "store.deleted": "deleted the store",
    "text.redacted": "redacted a piece of text",
    "version.redacted": "redacted a version",
}
_VERDICTS = {"accept": "accepted a proposal", "reject": "rejected a proposal", "undo": "took back a decision"}


@dataclass(frozen=True)
class Told:
    event: Event
    sentence: str
    store: Store | None
    changeset_id: str | None
    link: str
    """To its dream or session."""


def told(events: Iterable[Event]) -> list[Told]:
    detailed = [(event, json.loads(event.details)) for event in events]
    names = names_of({details.get("holder") or "" for _, details in detailed})
    stores = Store.objects.in_bulk({details.get("store") or event.chain_id for event, details in detailed})
    return [
        Told(
            event,
            _SENTENCES.get(event.action, event.action).format_map(
                defaultdict(
                    str,
                    details,
                    level=words(details.get("level", "")),
                    holder=names.get(details.get("holder"), ""),
                    part=" to one folder" * (details.get("whole_store") is False),
                    proposals=counted(details.get("proposed", 0), "proposal"),
                    decided=_VERDICTS.get(details.get("verdict"), "") + " in bulk" * bool(details.get("bulk")),
                )
            ),
            stores.get(details.get("store") or event.chain_id),
            details.get("changeset"),
            next(
                (
                    reverse(name, args=[event.chain_id, details[name]])
                    for name in ("dream", "session")
                    if name in details
                ),
                "",
            ),
        )
        for event, details in detailed
    ]
