from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone

from memoryreview.audit.actors import Actor, ActorKind
from memoryreview.audit.models import Chain


class AccountsChain(Chain):
    """The one chain that covers people."""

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
