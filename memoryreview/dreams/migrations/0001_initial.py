import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("jobs", "0001_initial"),
        ("stores", "0001_initial"),
    ]

    operations = [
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
                ("session_ids", models.JSONField(null=True)),
                ("instructions", models.TextField(default="")),
                ("model", models.CharField(default="", max_length=256)),
                ("wants_output", models.BooleanField(default=False)),
                ("archived_at", models.DateTimeField(null=True)),
                ("files_read", models.PositiveIntegerField(default=0)),
                ("sessions_read", models.PositiveIntegerField(default=0)),
                ("proposed", models.PositiveIntegerField(default=0)),
                ("held_back", models.JSONField(default=dict)),
                ("dropped", models.JSONField(default=dict)),
                (
                    "output_store",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="stores.store"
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
    ]
