from django.apps import AppConfig, apps
from django.db.models.signals import post_migrate

from memoryreview.audit.guards import keep_append_only


class AuditConfig(AppConfig):
    name = "memoryreview.audit"

    def ready(self) -> None:
        post_migrate.connect(_guard_history, sender=self)


def _guard_history(**_: object) -> None:
    for model in apps.get_models():
        if condition := getattr(model, "may_change_when", None):
            keep_append_only(model._meta.db_table, condition)
