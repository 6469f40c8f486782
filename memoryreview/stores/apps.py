from django.apps import AppConfig
from django.db.models.signals import post_migrate

from memoryreview.stores.planner import describe_indexes


class StoresConfig(AppConfig):
    name = "memoryreview.stores"

    def ready(self) -> None:
        post_migrate.connect(describe_indexes, sender=self)
