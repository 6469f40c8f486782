from collections.abc import Collection

from memoryreview.accounts.models import Agent, User


def names_of(ids: Collection[str]) -> dict[str, str]:
    """Today's names of people and agents."""
    people = User.objects.filter(id__in=ids).values_list("id", "username")
    return dict(people.union(Agent.objects.filter(id__in=ids).values_list("id", "name"), all=True))
