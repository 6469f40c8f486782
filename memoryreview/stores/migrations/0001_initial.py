import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import memoryreview.audit.models
import memoryreview.db
from memoryreview.stores import search_index


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Store",
            fields=[
                ("id", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("chain_length", models.PositiveBigIntegerField(default=0)),
                ("chain_head", models.CharField(default="", max_length=64)),
                ("name", models.CharField(max_length=255)),
                ("description", models.TextField(default="")),
                ("metadata", models.JSONField(default=dict)),
                ("command_line_decides", models.BooleanField(default=True)),
                ("approvers", models.PositiveSmallIntegerField(default=1)),
                ("keep_sessions_days", models.PositiveIntegerField(default=0)),
                ("guards", models.JSONField(default=dict)),
                ("copied_for", models.CharField(default="", max_length=255)),
                ("search_number", models.PositiveIntegerField(unique=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("archived_at", models.DateTimeField(null=True)),
                ("deleted_at", models.DateTimeField(null=True)),
                ("memory_count", models.PositiveIntegerField(default=0)),
                ("byte_count", models.BigIntegerField(default=0)),
                ("version_count", models.PositiveBigIntegerField(default=0)),
                ("proposal_count", models.PositiveIntegerField(default=0)),
                (
                    "copied_from",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="copies", to="stores.store"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Memory",
            fields=[
                ("id", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("path", memoryreview.db.OrderedText(null=True)),
                ("created_at", models.DateTimeField()),
                (
                    "store",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="memories",
                        to="stores.store",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Changeset",
            fields=[
                ("actor_kind", models.CharField(max_length=16)),
                ("actor_id", models.CharField(max_length=255)),
                ("actor_name", models.CharField(max_length=255)),
                ("actor_key", models.CharField(default="", max_length=64)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("id", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("salt", models.CharField(default=memoryreview.audit.models.new_salt, max_length=32)),
                ("number", models.PositiveBigIntegerField()),
                ("cause", models.CharField(max_length=16)),
                ("file_count", models.PositiveIntegerField()),
                ("proposal_ids", models.JSONField(default=list)),
                ("undoes", models.CharField(default="", max_length=64)),
                ("memory_count", models.PositiveIntegerField()),
                ("byte_count", models.BigIntegerField()),
                ("version_count", models.PositiveBigIntegerField()),
                (
                    "store",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="changesets",
                        to="stores.store",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Unimported",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("path", memoryreview.db.OrderedText()),
                (
                    "store",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="unimported",
                        to="stores.store",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Version",
            fields=[
                ("actor_kind", models.CharField(max_length=16)),
                ("actor_id", models.CharField(max_length=255)),
                ("actor_name", models.CharField(max_length=255)),
                ("actor_key", models.CharField(default="", max_length=64)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("id", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("salt", models.CharField(default=memoryreview.audit.models.new_salt, max_length=32)),
                ("number", models.PositiveBigIntegerField()),
                ("operation", models.CharField(max_length=16)),
                ("path", memoryreview.db.OrderedText()),
                ("sha256", models.CharField(default="", max_length=64)),
                ("size", models.PositiveIntegerField(default=0)),
                ("written_at", models.DateTimeField(null=True)),
                ("written_exactly", models.BooleanField()),
                ("session_id", models.CharField(default="", max_length=64)),
                ("redacted_at", models.DateTimeField(null=True)),
                ("redacted_by", models.JSONField(null=True)),
                ("origins", models.TextField(default="")),
                ("content", models.TextField(default="")),
                (
                    "changeset",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="versions", to="stores.changeset"
                    ),
                ),
                (
                    "memory",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="versions",
                        to="stores.memory",
                    ),
                ),
                (
                    "previous",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        to="stores.version",
                    ),
                ),
                (
                    "store",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="versions",
                        to="stores.store",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="memory",
            name="head",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="stores.version",
            ),
        ),
        migrations.CreateModel(
            name="Grant",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("holder_id", models.CharField(max_length=64)),
                ("prefix", memoryreview.db.OrderedText(default="/")),
                ("level", models.CharField(max_length=64)),
                (
                    "store",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="grants", to="stores.store"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("holder_id", "store", "prefix"), name="one_grant_per_prefix")
                ],
            },
        ),
        migrations.AddIndex(
            model_name="changeset",
            index=models.Index(fields=["store", "created_at"], name="stores_chan_store_i_f4e3af_idx"),
        ),
        migrations.AddConstraint(
            model_name="changeset",
            constraint=models.UniqueConstraint(fields=("store", "number"), name="one_changeset_per_event"),
        ),
        migrations.AddConstraint(
            model_name="unimported",
            constraint=models.UniqueConstraint(fields=("store", "path"), name="one_unimported_per_path"),
        ),
        migrations.AddIndex(
            model_name="version",
            index=models.Index(fields=["memory", "number"], name="stores_vers_memory__af952e_idx"),
        ),
        migrations.AddIndex(
            model_name="version",
            index=models.Index(fields=["store", "path", "number"], name="stores_vers_store_i_8c796a_idx"),
        ),
        migrations.AddIndex(
            model_name="version",
            index=models.Index(
                condition=models.Q(("session_id__gt", "")), fields=["session_id"], name="versions_by_session"
            ),
        ),
        migrations.AddConstraint(
            model_name="version",
            constraint=models.UniqueConstraint(fields=("store", "number"), name="one_version_per_number"),
        ),
        migrations.AddConstraint(
            model_name="memory",
            constraint=models.UniqueConstraint(fields=("store", "path"), name="one_memory_per_path"),
        ),
        migrations.RunPython(search_index.create),
    ]
