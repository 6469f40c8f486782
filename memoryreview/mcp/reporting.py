from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, SkipValidation

from memoryreview.audit.actors import Actor
from memoryreview.mcp.tool import Result
from memoryreview.stores.access import Access
from memoryreview.transcripts import sessions
from memoryreview.transcripts.models import Session


class Message(BaseModel):
    role: Literal["user", "assistant", "tool", "system"] = Field(description="`user` is only what a person typed.")
    content: str = Field(description="Word for word, not a summary.")
    timestamp: str | None = Field(None, description="ISO 8601, if you know it.")
    name: str | None = Field(None, description="The tool that was called.")
    input: str | dict[str, Any] | None = Field(None, description="What the tool was given.")
    is_error: bool | None = None


# The reader of Session JSON checks these, so that a file and a call are held to the same rules.
Messages = Annotated[list[Message], SkipValidation]


def report_session(
    access: Access,
    title: str,
    messages: Messages,
    external_id: Annotated[str, Field(description="Your own id for it. Sent again, only new messages are added.")] = "",
) -> Result:
    """Hand in this conversation, or the part that matters, so that lessons can be drawn from it later and proposals
    can quote it. It changes no memory file. Secrets are masked before it is stored."""
    return _summary(sessions.report_session(access, title, messages, external_id))


def append_to_session(actor: Actor, session_id: str, messages: Messages) -> Result:
    """Add messages to the end of a session that you reported. Send only the new ones."""
    return _summary(sessions.append_to_session(*sessions.open_session(actor, session_id), messages))


def _summary(session: Session) -> Result:
    return {"session_id": session.id, "title": session.title, "message_count": session.message_count}
