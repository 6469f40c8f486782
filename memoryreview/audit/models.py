import secrets
from typing import Any, ClassVar

from django.db import models
from django.utils import timezone

from memoryreview.audit.actors import Actor
from memoryreview.audit.hashing import digest as digest


def new_salt() -> str:
    return secrets.token_hex(16)


def by(actor: Actor) -> dict[str, Any]:
    """The fields of `Attributed`."""
    return {"actor_kind": actor.kind.value, "actor_id": actor.id, "actor_name": actor.name, "actor_key": actor.key_id}


class Attributed(models.Model):
    actor_kind = models.CharField(max_length=16)
    actor_id = models.CharField(max_length=255)
    actor_name = models.CharField(max_length=255)
    actor_key = models.CharField(max_length=64, default="")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    def attribution(self) -> list[object]:
        return [self.actor_kind, self.actor_id, self.actor_name, self.actor_key, self.created_at]


class Sealed(Attributed):
    """A row that an audit event vouches for. The chain holds only its salted digest, so its text can be erased."""

    id = models.CharField(primary_key=True, max_length=64)
    salt = models.CharField(max_length=32, default=new_salt)

    sealed_fields: ClassVar[tuple[str, ...]]

    class Meta:
        abstract = True

    def seal(self) -> str:
        return digest(self.salt, self.id, self.attribution(), [getattr(self, name) for name in self.sealed_fields])


class Chain(models.Model):
    """The head of a hash chain. Its row is also the lock that puts the chain's writers in order."""

    id = models.CharField(primary_key=True, max_length=64)
    chain_length = models.PositiveBigIntegerField(default=0)
    chain_head = models.CharField(max_length=64, default="")

    class Meta:
        abstract = True


class Event(Attributed):
    chain_id = models.CharField(max_length=64)
    number = models.PositiveBigIntegerField()
    action = models.CharField(max_length=64)
    details = models.TextField()
    """Canonical JSON of ids, counts and choices. Never memory text, paths, titles or comments."""
    seals = models.TextField()
    """Canonical JSON: the digest of each row that this event wrote, by id."""
    hash = models.CharField(max_length=64)

    may_change_when = "FALSE"
    """SQL. A model that has this gets triggers that refuse every delete, and every update for which it is false."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["chain_id", "number"], name="one_event_per_place")]
        indexes = [models.Index(fields=["actor_id", "id"])]

    def hash_after(self, previous: str) -> str:
        return digest(previous, self.chain_id, self.number, self.attribution(), self.action, self.details, self.seals)
