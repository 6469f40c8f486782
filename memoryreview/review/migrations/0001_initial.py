import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import memoryreview.audit.models
import memoryreview.db


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("stores", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Decision",
            fields=[
                ("actor_kind", models.CharField(max_length=16)),
                ("actor_id", models.CharField(max_length=255)),
                ("actor_name", models.CharField(max_length=255)),
                ("actor_key", models.CharField(default="", max_length=64)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("id", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("salt", models.CharField(default=memoryreview.audit.models.new_salt, max_length=32)),
                (
                    "verdict",
                    models.CharField(
                        choices=[("accept", "Accept"), ("reject", "Reject"), ("undo", "Undo")], max_length=16
                    ),
                ),
                ("proposal_seal", models.CharField(max_length=64)),
                ("bulk", models.BooleanField(default=False)),
                ("event_number", models.PositiveBigIntegerField(default=0)),
                ("comment", models.TextField(default="")),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Proposal",
            fields=[
                ("actor_kind", models.CharField(max_length=16)),
                ("actor_id", models.CharField(max_length=255)),
                ("actor_name", models.CharField(max_length=255)),
                ("actor_key", models.CharField(default="", max_length=64)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("id", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("salt", models.CharField(default=memoryreview.audit.models.new_salt, max_length=32)),
                ("number", models.PositiveIntegerField()),
                ("dream_id", models.CharField(db_index=True, default="", max_length=64)),
                ("kind", models.CharField(max_length=16)),
                ("question", models.CharField(default="", max_length=64)),
                ("gist", models.CharField(max_length=64)),
                ("risk", models.PositiveIntegerField()),
                ("routine", models.BooleanField(default=False)),
                ("undoes", models.JSONField(default=list)),
                ("event_number", models.PositiveBigIntegerField(default=0)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("pending", "Pending"),
                            ("accepted", "Accepted"),
                            ("rejected", "Rejected"),
                            ("stale", "Stale"),
                            ("superseded", "Superseded"),
                            ("applied", "Applied"),
                            ("reverted", "Reverted"),
                        ],
                        default="pending",
                        max_length=16,
                    ),
                ),
                ("revision", models.PositiveIntegerField(default=0)),
                ("state_changed_at", models.DateTimeField(null=True)),
                ("state_reason", models.TextField(default="")),
                ("title", models.TextField()),
                ("reason", models.TextField()),
                ("grade", models.TextField(default="")),
                ("warnings", models.JSONField(default=list)),
                ("change_data", models.JSONField()),
                ("evidence_data", models.JSONField()),
                ("reliance_data", models.JSONField()),
                (
                    "changeset",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="proposals",
                        to="stores.changeset",
                    ),
                ),
                (
                    "decision",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="review.decision",
                    ),
                ),
                (
                    "earlier_approval",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="review.decision",
                    ),
                ),
                (
                    "replaces",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="replacements",
                        to="review.proposal",
                    ),
                ),
                (
                    "store",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="proposals",
                        to="stores.store",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Turn",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("pending", "Pending"),
                            ("accepted", "Accepted"),
                            ("rejected", "Rejected"),
                            ("stale", "Stale"),
                            ("superseded", "Superseded"),
                            ("applied", "Applied"),
                            ("reverted", "Reverted"),
                        ],
                        max_length=16,
                    ),
                ),
                (
                    "changeset",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="turns", to="stores.changeset"
                    ),
                ),
                (
                    "proposal",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="turns", to="review.proposal"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Mention",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("path", memoryreview.db.OrderedText(db_index=True, default="")),
                ("version_id", models.CharField(db_index=True, default="", max_length=64)),
                ("session_id", models.CharField(db_index=True, default="", max_length=64)),
                ("position", models.PositiveIntegerField(default=0)),
                (
                    "proposal",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="mentions", to="review.proposal"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="decision",
            name="proposal",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="decisions", to="review.proposal"
            ),
        ),
        migrations.CreateModel(
            name="Comment",
            fields=[
                ("actor_kind", models.CharField(max_length=16)),
                ("actor_id", models.CharField(max_length=255)),
                ("actor_name", models.CharField(max_length=255)),
                ("actor_key", models.CharField(default="", max_length=64)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("id", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("salt", models.CharField(default=memoryreview.audit.models.new_salt, max_length=32)),
                ("event_number", models.PositiveBigIntegerField(default=0)),
                ("text", models.TextField()),
                (
                    "proposal",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="comments", to="review.proposal"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Receipt",
            fields=[
                ("preview", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("applied_ids", models.JSONField()),
                ("stale_ids", models.JSONField()),
                (
                    "changeset",
                    models.ForeignKey(
                        db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, to="stores.changeset"
                    ),
                ),
                (
                    "store",
                    models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, to="stores.store"),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="proposal",
            index=models.Index(fields=["store", "state", "-risk", "number"], name="review_prop_store_i_80175c_idx"),
        ),
        migrations.AddIndex(
            model_name="proposal",
            index=models.Index(fields=["store", "gist"], name="review_prop_store_i_5dcba1_idx"),
        ),
        migrations.AddIndex(
            model_name="proposal",
            index=models.Index(fields=["store", "question"], name="review_prop_store_i_04a47b_idx"),
        ),
        migrations.AddIndex(
            model_name="proposal",
            index=models.Index(fields=["store", "event_number"], name="review_prop_store_i_1b7443_idx"),
        ),
        migrations.AddIndex(
            model_name="proposal",
            index=models.Index(fields=["store", "state", "created_at"], name="review_prop_store_i_f15fa4_idx"),
        ),
        migrations.AddConstraint(
            model_name="proposal",
            constraint=models.UniqueConstraint(fields=("store", "number"), name="one_proposal_per_number"),
        ),
    ]
