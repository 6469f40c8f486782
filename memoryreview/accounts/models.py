from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone

from memoryreview.audit.actors import Actor, ActorKind
from memoryreview.audit.models import Chain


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

    objects = People()

    USERNAME_FIELD = "username"

    class Meta:
        constraints = [models.UniqueConstraint(Lower("username"), name="one_person_per_name")]

    @property
    def actor(self) -> Actor:
        return Actor(ActorKind.PERSON, self.id, self.username, self.is_admin)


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
