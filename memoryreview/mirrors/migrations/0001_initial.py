import django.db.models.deletion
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
                ("text", models.TextField(null=True)),
                ("imported", models.BooleanField()),
                (
                    "store",
                    models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, to="stores.store"),
                ),
                (
                    "version",
                    models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, to="stores.version"),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("store", "place", "path"), name="one_agreement_per_file")
                ],
            },
        ),
    ]
