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
            name="Scorecard",
            fields=[
                (
                    "dream",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="scorecard",
                        serialize=False,
                        to="dreams.dream",
                    ),
                ),
                ("budget", models.PositiveIntegerField(default=2000)),
                ("local", models.BooleanField(default=False)),
                ("settled", models.BooleanField(default=False)),
                ("facts", models.PositiveIntegerField(default=0)),
                ("found", models.JSONField(default=dict)),
                ("sizes", models.JSONField(default=dict)),
                ("proposals", models.PositiveIntegerField(default=0)),
                ("result_data", models.JSONField(default=list)),
                ("answer_data", models.JSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name="Question",
            fields=[
                ("id", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("position", models.PositiveIntegerField()),
                ("text", models.TextField()),
                ("facts", models.JSONField()),
                (
                    "store",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="questions", to="stores.store"
                    ),
                ),
            ],
        ),
    ]
