import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("stores", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Session",
            fields=[
                ("actor_kind", models.CharField(max_length=16)),
                ("actor_id", models.CharField(max_length=255)),
                ("actor_name", models.CharField(max_length=255)),
                ("actor_key", models.CharField(default="", max_length=64)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("id", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("external_key", models.CharField(max_length=32)),
                ("title", models.TextField(default="")),
                ("source", models.CharField(default="", max_length=64)),
                ("started_at", models.DateTimeField(null=True)),
                ("grown_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("excluded", models.BooleanField(default=False)),
                ("deleted_at", models.DateTimeField(null=True)),
                ("message_count", models.PositiveIntegerField(default=0)),
                (
                    "store",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="sessions",
                        to="stores.store",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Message",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveIntegerField()),
                ("key", models.CharField(max_length=32, unique=True)),
                ("role", models.CharField(max_length=16)),
                ("timestamp", models.DateTimeField(null=True)),
                ("name", models.TextField(default="")),
                ("is_error", models.BooleanField(default=False)),
                ("input", models.JSONField(null=True)),
                ("content", models.TextField()),
                (
                    "session",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="messages",
                        to="transcripts.session",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="session",
            index=models.Index(fields=["store", "started_at"], name="transcripts_store_i_110b93_idx"),
        ),
        migrations.AddConstraint(
            model_name="session",
            constraint=models.UniqueConstraint(fields=("store", "external_key"), name="one_session_per_source"),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(condition=models.Q(("is_error", True)), fields=["session"], name="failures_by_session"),
        ),
        migrations.AddConstraint(
            model_name="message",
            constraint=models.UniqueConstraint(fields=("session", "position"), name="one_message_per_position"),
        ),
    ]
