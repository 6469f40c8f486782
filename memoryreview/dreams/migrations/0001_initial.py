import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import memoryreview.dreams.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("jobs", "0001_initial"),
        ("review", "0001_initial"),
        ("stores", "0001_initial"),
        ("transcripts", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Policy",
            fields=[
                (
                    "store",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="policy",
                        serialize=False,
                        to="stores.store",
                    ),
                ),
                ("guidelines", models.TextField(default="")),
                ("every_hours", models.PositiveIntegerField(default=0)),
                ("after_sessions", models.PositiveIntegerField(default=0)),
                ("index_lines", models.PositiveIntegerField(default=200)),
                ("index_units", models.PositiveIntegerField(default=25000)),
                ("changed_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("model_allowed", models.BooleanField(default=False)),
                ("model", models.CharField(default="claude-sonnet-5-6", max_length=256)),
                ("rubric", models.TextField(default=memoryreview.dreams.models.default_rubric)),
                ("rounds", models.PositiveIntegerField(default=3)),
                ("tokens_per_dream", models.PositiveIntegerField(default=1000000)),
                ("tokens_per_day", models.PositiveIntegerField(default=3000000)),
            ],
        ),
        migrations.CreateModel(
            name="Dream",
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
                (
                    "mode",
                    models.CharField(
                        choices=[
                            ("learn", "Dream"),
                            ("check", "Check of the notes"),
                            ("wiki", "Wiki compilation"),
                            ("score", "Run of the questions"),
                        ],
                        default="learn",
                        max_length=8,
                    ),
                ),
                ("paths", models.JSONField(null=True)),
                ("session_ids", models.JSONField(null=True)),
                ("instructions", models.TextField(default="")),
                ("model", models.CharField(default="", max_length=256)),
                ("wants_output", models.BooleanField(default=False)),
                ("archived_at", models.DateTimeField(null=True)),
                ("model_used", models.CharField(default="", max_length=256)),
                ("files_read", models.PositiveIntegerField(default=0)),
                ("sessions_read", models.PositiveIntegerField(default=0)),
                ("proposed", models.PositiveIntegerField(default=0)),
                ("held_back", models.JSONField(default=dict)),
                ("repeats", models.PositiveIntegerField(default=0)),
                ("dropped", models.JSONField(default=list)),
                ("left_out", models.JSONField(default=list)),
                ("patterns", models.JSONField(default=list)),
                ("model_read_to", models.PositiveBigIntegerField(default=0)),
                (
                    "output_store",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="stores.store"
                    ),
                ),
                (
                    "revises",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="revisions",
                        to="review.proposal",
                    ),
                ),
                (
                    "store",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="dreams", to="stores.store"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
            bases=("jobs.job",),
        ),
        migrations.CreateModel(
            name="Batch",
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
                ("store_ids", models.JSONField()),
                ("question", models.JSONField()),
                ("unanswered", models.TextField(default="")),
                (
                    "part_of",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="batches", to="dreams.dream"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
            bases=("jobs.job",),
        ),
        migrations.CreateModel(
            name="Spend",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("input_tokens", models.PositiveIntegerField(default=0)),
                ("output_tokens", models.PositiveIntegerField(default=0)),
                ("cache_creation_input_tokens", models.PositiveIntegerField(default=0)),
                ("cache_read_input_tokens", models.PositiveIntegerField(default=0)),
                (
                    "dream",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="spends", to="dreams.dream"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Answer",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=64)),
                ("text", models.TextField()),
                (
                    "store",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="answers",
                        to="stores.store",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("store", "key"), name="one_answer_per_request")],
            },
        ),
        migrations.CreateModel(
            name="Feed",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("accepted", models.BooleanField(default=False)),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="feeds_out", to="stores.store"
                    ),
                ),
                (
                    "target",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="feeds_in", to="stores.store"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("source", "target"), name="one_feed_per_pair")],
            },
        ),
        migrations.CreateModel(
            name="Mark",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("reader", models.CharField(choices=[("rules", "Rules"), ("model", "Model")], max_length=8)),
                ("position", models.PositiveIntegerField()),
                (
                    "session",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="marks", to="transcripts.session"
                    ),
                ),
                (
                    "store",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="marks",
                        to="stores.store",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("store", "reader", "session"), name="one_mark_per_reader")
                ],
            },
        ),
    ]
