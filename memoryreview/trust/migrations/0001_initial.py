import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("dreams", "0001_initial"),
        ("stores", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="CheckTotals",
            fields=[
                (
                    "dream",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="totals",
                        serialize=False,
                        to="dreams.dream",
                    ),
                ),
                ("supported", models.PositiveIntegerField()),
                ("contradicted", models.PositiveIntegerField()),
                ("no_evidence", models.PositiveIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Counted",
            fields=[
                (
                    "store",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="stores.store",
                    ),
                ),
                ("version_number", models.PositiveBigIntegerField(default=0)),
                ("event_number", models.PositiveBigIntegerField(default=0)),
                ("waiting", models.JSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name="Recheck",
            fields=[
                (
                    "memory",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="recheck",
                        serialize=False,
                        to="stores.memory",
                    ),
                ),
                ("days", models.PositiveIntegerField(default=0)),
                ("confirmed_number", models.PositiveBigIntegerField(default=0)),
                ("confirmed_at", models.DateTimeField(null=True)),
                ("confirmed_by", models.CharField(default="", max_length=255)),
            ],
        ),
        migrations.CreateModel(
            name="Check",
            fields=[
                (
                    "memory",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="last_check",
                        serialize=False,
                        to="stores.memory",
                    ),
                ),
                ("version_number", models.PositiveBigIntegerField()),
                ("checked_at", models.DateTimeField()),
                ("supported", models.PositiveIntegerField()),
                ("contradicted", models.PositiveIntegerField()),
                ("finding_data", models.JSONField()),
                ("passed_over_ids", models.JSONField()),
                (
                    "dream",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="checks", to="dreams.dream"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("standing", models.CharField(max_length=16)),
                ("passages", models.PositiveIntegerField()),
                ("expires_at", models.DateTimeField(null=True)),
                (
                    "memory",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="stores.memory"
                    ),
                ),
                (
                    "store",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="stores.store"
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["store", "standing", "passages"], name="trust_tally_store_i_4411a2_idx"),
                    models.Index(
                        condition=models.Q(("expires_at__isnull", False)),
                        fields=["store", "expires_at"],
                        name="tallies_by_expiry",
                    ),
                ],
            },
        ),
    ]
