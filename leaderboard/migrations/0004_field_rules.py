"""Give the fields their rules and help texts. No column changes."""

import django.core.validators
from django.db import migrations, models

import leaderboard.models.validators


class Migration(migrations.Migration):
    dependencies = [
        ("leaderboard", "0003_names_and_kinds"),
    ]

    operations = [
        migrations.AlterField(
            model_name="corpus",
            name="selection",
            field=models.JSONField(null=True),
        ),
        migrations.AlterField(
            model_name="corpus",
            name="survey",
            field=models.JSONField(null=True),
        ),
        migrations.AlterField(
            model_name="draft",
            name="selection",
            field=models.JSONField(null=True),
        ),
        migrations.AlterField(
            model_name="draw",
            name="avoids",
            field=models.JSONField(default=list),
        ),
        migrations.AlterField(
            model_name="event",
            name="by_command",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="event",
            name="public",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="job",
            name="again",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="job",
            name="attempts",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AlterField(
            model_name="job",
            name="claims",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AlterField(
            model_name="job",
            name="notified_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AlterField(
            model_name="job",
            name="target",
            field=models.BigIntegerField(),
        ),
        migrations.AlterField(
            model_name="membership",
            name="accepted_terms",
            field=models.CharField(blank=True, max_length=64),
        ),
        migrations.AlterField(
            model_name="output",
            name="segments",
            field=models.JSONField(),
        ),
        migrations.AlterField(
            model_name="overallranking",
            name="fingerprint",
            field=models.CharField(max_length=64),
        ),
        migrations.AlterField(
            model_name="overallranking",
            name="summary",
            field=models.JSONField(),
        ),
        migrations.AlterField(
            model_name="segment",
            name="label",
            field=models.TextField(blank=True),
        ),
        migrations.AlterField(
            model_name="segment",
            name="number",
            field=models.PositiveIntegerField(),
        ),
        migrations.AlterField(
            model_name="submission",
            name="chosen",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="submission",
            name="derived",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="submission",
            name="description",
            field=models.TextField(
                blank=True,
                max_length=5000,
                validators=[django.core.validators.MaxLengthValidator(5000)],
            ),
        ),
        migrations.AlterField(
            model_name="submission",
            name="digest",
            field=models.CharField(max_length=64),
        ),
        migrations.AlterField(
            model_name="submission",
            name="disqualified_for",
            field=models.TextField(
                blank=True,
                max_length=2000,
                validators=[django.core.validators.MaxLengthValidator(2000)],
            ),
        ),
        migrations.AlterField(
            model_name="submission",
            name="mail_result",
            field=models.BooleanField(db_index=True, default=False),
        ),
        migrations.AlterField(
            model_name="task",
            name="board",
            field=models.CharField(
                choices=[
                    ("whole", "Scores on the whole test set"),
                    ("part", "Scores on a public part; the rest stays hidden"),
                    ("none", "No scores"),
                ],
                default="whole",
                help_text="What shows until the results date.",
                max_length=20,
                verbose_name="live board",
            ),
        ),
        migrations.AlterField(
            model_name="task",
            name="deadline",
            field=models.DateTimeField(
                blank=True, null=True, validators=[leaderboard.models.validators.validate_year]
            ),
        ),
        migrations.AlterField(
            model_name="task",
            name="description",
            field=models.TextField(
                blank=True,
                help_text="In Markdown: what the task is, its rules, and whom to ask.",
                max_length=100000,
                validators=[django.core.validators.MaxLengthValidator(100000)],
            ),
        ),
        migrations.AlterField(
            model_name="task",
            name="final_on_whole",
            field=models.BooleanField(
                default=False,
                help_text="Otherwise on the hidden part alone, which nobody could tune to.",
                verbose_name="final ranking on the whole test set",
            ),
        ),
        migrations.AlterField(
            model_name="task",
            name="opens_at",
            field=models.DateTimeField(
                blank=True,
                help_text="The source comes out and submissions start.",
                null=True,
                validators=[leaderboard.models.validators.validate_year],
                verbose_name="opening",
            ),
        ),
        migrations.AlterField(
            model_name="task",
            name="public_percent",
            field=models.PositiveSmallIntegerField(
                default=30,
                help_text="Of the documents, taken by an even stride. Nobody is told which they are.",
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(99),
                ],
                verbose_name="public part, in percent",
            ),
        ),
        migrations.AlterField(
            model_name="task",
            name="quota_daily",
            field=models.PositiveIntegerField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(1000000),
                ],
                verbose_name="submissions a day",
            ),
        ),
        migrations.AlterField(
            model_name="task",
            name="quota_total",
            field=models.PositiveIntegerField(
                blank=True,
                help_text="For each team and test set.",
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(1000000),
                ],
                verbose_name="submissions in total",
            ),
        ),
        migrations.AlterField(
            model_name="task",
            name="releases_data",
            field=models.BooleanField(
                default=False,
                help_text="Everyone can then download them and compare systems segment by segment. This waits for the results date, or else for the last deadline. With no dates and no hidden scores, it takes effect at once.",
                verbose_name="release references and outputs",
            ),
        ),
        migrations.AlterField(
            model_name="task",
            name="results_at",
            field=models.DateTimeField(
                blank=True,
                help_text="Hidden scores and names come out.",
                null=True,
                validators=[leaderboard.models.validators.validate_year],
                verbose_name="results date",
            ),
        ),
        migrations.AlterField(
            model_name="task",
            name="slug",
            field=models.SlugField(
                error_messages={"unique": "Another task has this address."},
                help_text="As in /tasks/wmt-general/: letters, digits and hyphens. It cannot change later.",
                max_length=60,
                unique=True,
                verbose_name="address",
            ),
        ),
        migrations.AlterField(
            model_name="task",
            name="terms",
            field=models.TextField(
                blank=True,
                help_text="In Markdown. Each person accepts them before getting the source, and again after a change.",
                max_length=100000,
                validators=[django.core.validators.MaxLengthValidator(100000)],
            ),
        ),
        migrations.AlterField(
            model_name="task",
            name="time_zone",
            field=models.CharField(
                default="UTC",
                help_text="An IANA name; Etc/GMT+12 is Anywhere on Earth.",
                max_length=64,
                validators=[leaderboard.models.validators.validate_time_zone],
            ),
        ),
        migrations.AlterField(
            model_name="task",
            name="tracks",
            field=models.JSONField(
                blank=True, default=list, validators=[leaderboard.models.validators.validate_tracks]
            ),
        ),
        migrations.AlterField(
            model_name="team",
            name="anonymous",
            field=models.BooleanField(
                default=False, help_text="Where the task lets each team choose."
            ),
        ),
        migrations.AlterField(
            model_name="team",
            name="extension",
            field=models.DateTimeField(
                blank=True,
                help_text="The team's own deadline.",
                null=True,
                validators=[leaderboard.models.validators.validate_year],
            ),
        ),
        migrations.AlterField(
            model_name="testset",
            name="example",
            field=models.TextField(blank=True),
        ),
        migrations.AlterField(
            model_name="testset",
            name="meta",
            field=models.JSONField(default=dict),
        ),
        migrations.AlterField(
            model_name="testset",
            name="origin",
            field=models.JSONField(default=dict),
        ),
        migrations.AlterField(
            model_name="testset",
            name="power",
            field=models.JSONField(null=True),
        ),
        migrations.AlterField(
            model_name="testset",
            name="slug",
            field=models.SlugField(
                help_text="Such as en-de. It cannot change later.",
                max_length=60,
                verbose_name="address",
            ),
        ),
        migrations.AlterField(
            model_name="testset",
            name="source_lang",
            field=models.CharField(
                blank=True,
                help_text="Such as en.",
                max_length=35,
                validators=[
                    django.core.validators.RegexValidator(
                        "^[A-Za-z][A-Za-z0-9_-]{1,34}\\Z",
                        "Use a code such as de, pt-BR or zho_Hans.",
                    )
                ],
                verbose_name="source language",
            ),
        ),
        migrations.AlterField(
            model_name="testset",
            name="target_lang",
            field=models.CharField(
                help_text="Such as de. It picks BLEU's tokenizer.",
                max_length=35,
                validators=[
                    django.core.validators.RegexValidator(
                        "^[A-Za-z][A-Za-z0-9_-]{1,34}\\Z",
                        "Use a code such as de, pt-BR or zho_Hans.",
                    )
                ],
                verbose_name="target language",
            ),
        ),
        migrations.AlterField(
            model_name="testset",
            name="title",
            field=models.CharField(help_text="Such as English to German.", max_length=200),
        ),
        migrations.AlterField(
            model_name="testsetranking",
            name="fingerprint",
            field=models.CharField(max_length=64),
        ),
        migrations.AlterField(
            model_name="testsetranking",
            name="summary",
            field=models.JSONField(),
        ),
        migrations.AlterField(
            model_name="testsetranking",
            name="systems",
            field=models.CharField(max_length=100),
        ),
        migrations.AlterField(
            model_name="trainingdata",
            name="avoids",
            field=models.JSONField(),
        ),
        migrations.AlterField(
            model_name="version",
            name="digest",
            field=models.CharField(max_length=64),
        ),
        migrations.AlterField(
            model_name="version",
            name="metrics",
            field=models.JSONField(),
        ),
        migrations.AlterField(
            model_name="version",
            name="note",
            field=models.TextField(blank=True),
        ),
        migrations.AlterField(
            model_name="version",
            name="ready",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="version",
            name="warnings",
            field=models.JSONField(default=list),
        ),
    ]
