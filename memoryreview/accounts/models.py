from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.crypto import salted_hmac

from memoryreview.audit.actors import Actor, ActorKind
from memoryreview.audit.models import Attributed, Chain


class AccountsChain(Chain):
    """The one chain that covers people, agents and keys."""

    ID = "accounts"


class People(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username__iexact=username)


class User(AbstractBaseUser):
    id = models.CharField(primary_key=True, max_length=64)
    username = models.CharField(max_length=150, unique=True, validators=[UnicodeUsernameValidator()])
    is_admin = models.BooleanField(default=False)
    is_active = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now)
    email = models.CharField(max_length=254, default="", blank=True)
    """In lower case. An admin gave it, or the person proved it: nothing unproven is kept."""
    identity = models.CharField(max_length=64, default="", blank=True)
    """A digest of the issuer and subject that the sign-on provider knows them by."""
    epoch = models.PositiveIntegerField(default=0)
    """Raising it ends their sessions and reset links for good."""

    objects = People()

    USERNAME_FIELD = "username"

    class Meta:
        constraints = [
            models.UniqueConstraint(Lower("username"), name="one_person_per_name"),
            models.UniqueConstraint(fields=["email"], condition=~models.Q(email=""), name="one_person_per_email"),
            models.UniqueConstraint(fields=["identity"], condition=~models.Q(identity=""), name="one_per_identity"),
        ]

    def get_session_auth_hash(self) -> str:
        return salted_hmac("session", f"{self.password} {self.epoch}", algorithm="sha256").hexdigest()

    @property
    def actor(self) -> Actor:
        return Actor(ActorKind.PERSON, self.id, self.username, self.is_admin)


class Invitation(Attributed):
    """Its row goes when it is used or revoked; the chain keeps what became of it."""

    id = models.CharField(primary_key=True, max_length=64)
    sha256 = models.CharField(max_length=64, unique=True)
    """Of the link's secret."""
    email = models.CharField(max_length=254, default="")
    is_admin = models.BooleanField(default=False)
    grants = models.JSONField(default=list)
    """Each a store's id, a role and a prefix."""
    expires_at = models.DateTimeField()


class Tally(models.Model):
    """How often something has been tried. It is in the database so that every process counts together."""

    key = models.CharField(primary_key=True, max_length=64)
    count = models.PositiveIntegerField(default=0)
    until = models.DateTimeField(db_index=True)


class Agent(models.Model):
    id = models.CharField(primary_key=True, max_length=64)
    name = models.CharField(max_length=150)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(Lower("name"), name="one_agent_per_name")]


class Key(models.Model):
    id = models.CharField(primary_key=True, max_length=64)
    agent = models.ForeignKey(Agent, models.PROTECT, related_name="keys")
    sha256 = models.CharField(max_length=64, unique=True)
    """Of the secret, which is too long to guess and so needs no slow hash."""
    hint = models.CharField(max_length=8)
    """The secret's last characters."""
    is_admin = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()
    revoked_at = models.DateTimeField(null=True)
    last_used_at = models.DateTimeField(null=True)

    @property
    def ended(self) -> str:
        """Why it no longer works; empty while it does."""
        return "revoked" if self.revoked_at else "expired" if self.expires_at <= timezone.now() else ""

    @property
    def actor(self) -> Actor:
        return Actor(ActorKind.AGENT, self.agent.id, self.agent.name, self.is_admin, self.id)
