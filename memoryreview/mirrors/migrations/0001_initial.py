import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import memoryreview.db


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("jobs", "0001_initial"),
        ("stores", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Upload",
            fields=[
                (
                    "job_ptr",
                    models.OneToOneField(
                        auto_created=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        parent_link=True,
                        primary_key=True,
                        serialize=False,
                        to="jobs.job",
                    ),
                ),
                ("files", models.JSONField()),
                ("summary", models.JSONField(null=True)),
                (
                    "store",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="uploads", to="stores.store"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
            bases=("jobs.job",),
        ),
        migrations.CreateModel(
            name="Agreed",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("place", models.CharField(max_length=64)),
                ("path", memoryreview.db.OrderedText()),
                ("sha256", models.CharField(max_length=64)),
                ("text", models.TextField(null=True)),
                ("waiting", models.CharField(default="", max_length=64)),
                ("imported", models.BooleanField()),
                (
                    "store",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="agreements",
                        to="stores.store",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, to="stores.version"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("store", "place", "path"), name="one_agreement_per_file")
                ],
            },
        ),
        migrations.CreateModel(
            name="HostedVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("remote_id", models.CharField(max_length=128)),
                ("memory_id", models.CharField(max_length=128)),
                ("operation", models.CharField(max_length=16)),
                ("path", memoryreview.db.OrderedText(default="")),
                ("sha256", models.CharField(default="", max_length=64)),
                ("actor_type", models.CharField(default="", max_length=64)),
                ("actor_id", models.CharField(default="", max_length=128)),
                ("created_at", models.DateTimeField()),
                ("content", models.TextField(default="")),
                (
                    "store",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="hosted_versions",
                        to="stores.store",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["store", "created_at"], name="mirrors_hos_store_i_33e747_idx")],
                "constraints": [
                    models.UniqueConstraint(fields=("store", "remote_id"), name="one_row_per_hosted_version")
                ],
            },
        ),
        migrations.CreateModel(
            name="Link",
            fields=[
                ("actor_kind", models.CharField(max_length=16)),
                ("actor_id", models.CharField(max_length=255)),
                ("actor_name", models.CharField(max_length=255)),
                ("actor_key", models.CharField(default="", max_length=64)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("id", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("kind", models.CharField(max_length=16)),
                ("location", models.TextField()),
                ("memory_root", models.CharField(default="", max_length=255)),
                ("synced_at", models.DateTimeField(null=True)),
                ("error", models.TextField(default="")),
                ("result", models.JSONField(default=dict)),
                ("deletions", models.CharField(default="hold", max_length=8)),
                ("cursors", models.JSONField(default=dict)),
                (
                    "store",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="links", to="stores.store"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("kind", "location"), name="one_store_per_place")],
            },
        ),
        migrations.CreateModel(
            name="OutsideChange",
            fields=[
                (
                    "version",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="outside_change",
                        serialize=False,
                        to="stores.version",
                    ),
                ),
                ("lost_lines", models.PositiveIntegerField()),
                (
                    "store",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="outside_changes",
                        to="stores.store",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["store", "-lost_lines"], name="mirrors_out_store_i_767181_idx")],
            },
        ),
    ]
