"""Refusals that are fit to show to whoever asked. Each door turns them into its own kind of answer."""

from typing import Self


class Refusal(Exception):
    status = 400
    store_id = ""
    """Where it was refused, for the audit trail."""

    def within(self, store_id: str) -> Self:
        self.store_id = store_id
        return self


class Invalid(Refusal):
    pass


class Forbidden(Refusal):
    status = 403


class NotFound(Refusal):
    """Also raised for what exists but is none of the actor's business."""

    status = 404


class Conflict(Refusal):
    status = 409


class Unauthenticated(Refusal):
    status = 401


class TooLarge(Refusal):
    status = 413


class TooMany(Refusal):
    status = 429


class TurnedDown(Conflict):
    """A reviewer has rejected the same change before."""
