from django.apps import AppConfig


class WikiConfig(AppConfig):
    name = "memoryreview.wiki"

    def ready(self) -> None:
        from memoryreview.stores import derived  # Models cannot be imported any earlier.
        from memoryreview.wiki import references

        derived.INDEXES.append(references.update)
