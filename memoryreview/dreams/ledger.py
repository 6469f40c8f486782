"""Stands before every request to a model: permission, the budgets, and answers that are already paid for."""

from collections.abc import Collection
from dataclasses import asdict, fields
from datetime import timedelta

from django.db.models import QuerySet, Sum
from django.utils import timezone

from memoryreview.dreams.claude.briefing import Usage
from memoryreview.dreams.models import Answer, Dream, Policy, Spend
from memoryreview.dreams.policy import lenders, policy_of
from memoryreview.errors import Refusal
from memoryreview.jobs.leases import Lease
from memoryreview.stores.access import Access
from memoryreview.stores.models import Store


class NotAllowed(Refusal):
    pass


def usage_of(spends: QuerySet[Spend]) -> dict[str, int]:
    sums = spends.aggregate(**{f"{field.name}_": Sum(field.name, default=0) for field in fields(Usage)})
    return {name[:-1]: total for name, total in sums.items()}


def tokens_today(store: Store) -> int:
    """In the last 24 hours."""
    recent = Spend.objects.filter(dream__store=store, created_at__gt=timezone.now() - timedelta(days=1))
    return sum(usage_of(recent).values())


class StoredLedger:
    """`store_ids` are all the stores whose text the requests may hold."""

    least_output = 2000
    """Less than this leaves no room for an answer."""

    def __init__(self, access: Access, dream: Dream, lease: Lease, store_ids: Collection[str]) -> None:
        self.access, self.dream, self.lease, self.store_ids = access, dream, lease, set(store_ids)

    def recall(self, key: str) -> str | None:
        return self.access.store.answers.filter(key=key).values_list("text", flat=True).first()

    def reserve(self, input_tokens: int, most_output: int) -> int:
        with self.access.locked() as store:
            self.lease.confirm()
            allowing = Policy.objects.filter(store__in=[store.id, *lenders(store)], model_allowed=True)
            if self.store_ids - set(allowing.values_list("store", flat=True)):
                raise NotAllowed("Permission to use a model was withdrawn while the dream was under way.")
            policy = policy_of(store)
            left = {
                "this dream's": policy.tokens_per_dream - sum(usage_of(self.dream.spends.all()).values()),
                "the day's": policy.tokens_per_day - tokens_today(store),
            }
            budget = min(left, key=left.__getitem__)
            if (output := min(left[budget] - input_tokens, most_output)) < self.least_output:
                raise NotAllowed(
                    f"It stopped at {budget} token budget. The answers so far are kept, so the next dream goes on "
                    "from there without paying for them again."
                )
            self._open = Spend.objects.create(dream=self.dream, input_tokens=input_tokens, output_tokens=output)
        return output

    def settle(self, usage: Usage, key: str, answer: str | None) -> None:
        with self.access.locked() as store:
            Spend.objects.filter(id=self._open.id).update(**asdict(usage))
            # A dream that has been stopped for a redaction must not write the text back.
            if answer and self.lease.held():
                Answer.objects.update_or_create(store=store, key=key, defaults={"text": answer})

    def keep_alive(self) -> None:
        self.lease.report_again()
