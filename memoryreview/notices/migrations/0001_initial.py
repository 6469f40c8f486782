import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("stores", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Channel",
            fields=[
                ("id", models.CharField(max_length=64, primary_key=True, serialize=False)),
                (
                    "kind",
                    models.CharField(
                        choices=[("mail", "Mail"), ("chat", "Chat"), ("webhook", "Webhook")], max_length=8
                    ),
                ),
                ("service", models.CharField(default="", max_length=64)),
                ("name", models.CharField(default="", max_length=100)),
                ("encrypted_url", models.TextField(default="")),
                ("encrypted_secret", models.TextField(default="")),
                ("origin", models.TextField(default="")),
                (
                    "pace",
                    models.PositiveIntegerField(
                        choices=[
                            (5, "Every 5 minutes"),
                            (60, "Once an hour"),
                            (1440, "Once a day"),
                            (10080, "Once a week"),
                            (0, "Never"),
                        ],
                        default=1440,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("next_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("told_proposals", models.JSONField(default=dict)),
                ("told_dreams", models.JSONField(default=list)),
                ("sent_at", models.DateTimeField(null=True)),
                ("failures", models.PositiveIntegerField(default=0)),
                ("error", models.TextField(default="")),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="channels",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "store",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="channels",
                        to="stores.store",
                    ),
                ),
            ],
        ),
    ]
