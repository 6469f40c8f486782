import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Event",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("actor_kind", models.CharField(max_length=16)),
                ("actor_id", models.CharField(max_length=255)),
                ("actor_name", models.CharField(max_length=255)),
                ("actor_key", models.CharField(default="", max_length=64)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("chain_id", models.CharField(max_length=64)),
                ("number", models.PositiveBigIntegerField()),
                ("action", models.CharField(max_length=64)),
                ("details", models.TextField()),
                ("seals", models.TextField()),
                ("hash", models.CharField(max_length=64)),
            ],
            options={
                "indexes": [models.Index(fields=["actor_id", "id"], name="audit_event_actor_i_7438ae_idx")],
                "constraints": [models.UniqueConstraint(fields=("chain_id", "number"), name="one_event_per_place")],
            },
        ),
    ]
