"""Run inside a new installation: adds stores, agents and a reviewer, and prints each agent's store and key."""

import json
import sys

import django

from benchmarks.drill.traffic import PASSWORD, REVIEWER


def seed(store_count: int, agent_count: int) -> list[tuple[str, str]]:
    from memoryreview.accounts.keys import add_key, find_or_add_agent
    from memoryreview.accounts.people import add_person
    from memoryreview.audit.actors import operator
    from memoryreview.cli.common import prepare_database
    from memoryreview.dreams.policy import NUMBERS, set_policy
    from memoryreview.stores.grants import grant
    from memoryreview.stores.manage import create_store

    prepare_database()
    actor, seats = operator(), []
    reviewer = add_person(actor, REVIEWER, PASSWORD)
    stores = [create_store(actor, f"store {number}") for number in range(store_count)]
    budgets = {name: NUMBERS[name][1] for name in ("tokens_per_dream", "tokens_per_day")}
    for access in stores:
        grant(access, reviewer, "reviewer")
        set_policy(access, {"model_allowed": True, "after_sessions": 3, **budgets})
    for number in range(agent_count):
        agent, access = find_or_add_agent(actor, f"agent {number}"), stores[number % store_count]
        grant(access, agent, "read,propose,write")
        seats.append((access.store.id, add_key(actor, agent)[1]))
    return seats


if __name__ == "__main__":
    django.setup()
    print(json.dumps(seed(*map(int, sys.argv[1:]))))
