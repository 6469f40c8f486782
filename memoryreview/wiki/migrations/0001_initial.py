import django.db.models.deletion
from django.db import migrations, models

import memoryreview.db


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("review", "0001_initial"),
        ("stores", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Offer",
            fields=[
                (
                    "proposal",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="review.proposal",
                    ),
                ),
                ("subject", models.CharField(max_length=32)),
                ("source_ids", models.JSONField()),
                ("pages", models.JSONField()),
                (
                    "store",
                    models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name="+", to="stores.store"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Reference",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("path", memoryreview.db.OrderedText()),
                (
                    "role",
                    models.PositiveSmallIntegerField(
                        choices=[(1, "Name"), (2, "Link"), (3, "Citation"), (4, "Compiled")]
                    ),
                ),
                ("key", memoryreview.db.OrderedText()),
                ("target", models.TextField(default="")),
                (
                    "store",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="references",
                        to="stores.store",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["store", "path", "role"], name="wiki_refere_store_i_ffab38_idx"),
                    models.Index(fields=["store", "role", "key"], name="wiki_refere_store_i_daf515_idx"),
                ],
            },
        ),
    ]
