from django.db import connection

from memoryreview.stores.models import Version


def test_one_files_versions_are_found_without_walking_the_store(admin):
    """PostgreSQL gathers statistics by itself, and has none for empty tables."""
    for narrowed in ({"memory": "mem_1"}, {"changeset": "chg_1"}):
        plan = Version.objects.filter(store=admin.store, **narrowed).values("sha256").explain()
        assert connection.vendor != "sqlite" or f"({next(iter(narrowed))}_id=?)" in plan
