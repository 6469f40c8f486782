import getpass
from dataclasses import dataclass
from enum import StrEnum


class ActorKind(StrEnum):
    PERSON = "person"
    AGENT = "agent"
    OPERATOR = "operator"
    DREAM = "dream"
    LINK = "link"
    SCHEDULE = "schedule"


@dataclass(frozen=True)
class Actor:
    """Whoever does something. The name is recorded as it is at that moment."""

    kind: ActorKind
    id: str
    name: str
    is_admin: bool = False
    key_id: str = ""


SCHEDULE = Actor(ActorKind.SCHEDULE, "schedule", "the schedule", is_admin=True)


def operator() -> Actor:
    """Whoever runs a command. That may be an agent with a shell, so it is never shown as a person."""
    try:
        account = getpass.getuser()
    except (KeyError, OSError):
        account = "unknown"
    return Actor(ActorKind.OPERATOR, account, "command line (system user)", is_admin=True)
