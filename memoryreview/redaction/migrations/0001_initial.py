import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import memoryreview.audit.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("stores", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Leftover",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("tried_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Redaction",
            fields=[
                ("actor_kind", models.CharField(max_length=16)),
                ("actor_id", models.CharField(max_length=255)),
                ("actor_name", models.CharField(max_length=255)),
                ("actor_key", models.CharField(default="", max_length=64)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("id", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("salt", models.CharField(default=memoryreview.audit.models.new_salt, max_length=32)),
                ("version_id", models.CharField(default="", max_length=64)),
                ("row_count", models.PositiveIntegerField()),
                ("reason", models.TextField()),
                (
                    "store",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="redactions", to="stores.store"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
    ]
