import django.contrib.auth.models
import django.contrib.auth.validators
import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import leaderboard.models.corpora
import leaderboard.models.tasks


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.CreateModel(
            name="Publication",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                (
                    "plan",
                    models.JSONField(
                        help_text="The versions, segments, systems and methods it rests on."
                    ),
                ),
                ("results", models.JSONField(null=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "ordering": ["-number"],
            },
        ),
        migrations.CreateModel(
            name="Corpus",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                (
                    "selection",
                    models.JSONField(help_text="Null until the columns are chosen.", null=True),
                ),
                (
                    "survey",
                    models.JSONField(
                        help_text="Null until a worker has read it through.", null=True
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "verbose_name_plural": "corpora",
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Draft",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "selection",
                    models.JSONField(help_text="The chosen columns or languages.", null=True),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Mail",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("recipient", models.EmailField(max_length=254)),
                ("subject", models.TextField()),
                ("body", models.TextField()),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Submission",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("description", models.TextField(blank=True, max_length=5000)),
                ("track", models.CharField(blank=True, max_length=60)),
                (
                    "digest",
                    models.CharField(
                        help_text="Of all that was sent, to spot a repeat.", max_length=64
                    ),
                ),
                ("warnings", models.JSONField(default=list)),
                ("received_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "chosen",
                    models.BooleanField(
                        default=False, help_text="Picked by its team as the primary."
                    ),
                ),
                (
                    "derived",
                    models.BooleanField(default=False, help_text="Made from the other outputs."),
                ),
                ("withdrawn", models.BooleanField(default=False)),
                ("disqualified_for", models.TextField(blank=True, max_length=2000)),
                (
                    "mail_result",
                    models.BooleanField(
                        db_index=True, default=False, help_text="Until it is sent."
                    ),
                ),
            ],
            options={
                "ordering": ["-received_at", "-pk"],
            },
        ),
        migrations.CreateModel(
            name="RateWindow",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=200, unique=True)),
                ("count", models.PositiveIntegerField(default=0)),
                ("ends_at", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="User",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                (
                    "last_login",
                    models.DateTimeField(blank=True, null=True, verbose_name="last login"),
                ),
                (
                    "is_superuser",
                    models.BooleanField(
                        default=False,
                        help_text="Designates that this user has all permissions without explicitly assigning them.",
                        verbose_name="superuser status",
                    ),
                ),
                (
                    "username",
                    models.CharField(
                        error_messages={"unique": "A user with that username already exists."},
                        help_text="Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.",
                        max_length=150,
                        unique=True,
                        validators=[django.contrib.auth.validators.UnicodeUsernameValidator()],
                        verbose_name="username",
                    ),
                ),
                (
                    "first_name",
                    models.CharField(blank=True, max_length=150, verbose_name="first name"),
                ),
                (
                    "last_name",
                    models.CharField(blank=True, max_length=150, verbose_name="last name"),
                ),
                (
                    "email",
                    models.EmailField(blank=True, max_length=254, verbose_name="email address"),
                ),
                (
                    "is_staff",
                    models.BooleanField(
                        default=False,
                        help_text="Designates whether the user can log into this admin site.",
                        verbose_name="staff status",
                    ),
                ),
                (
                    "is_active",
                    models.BooleanField(
                        default=True,
                        help_text="Designates whether this user should be treated as active. Unselect this instead of deleting accounts.",
                        verbose_name="active",
                    ),
                ),
                (
                    "date_joined",
                    models.DateTimeField(
                        default=django.utils.timezone.now, verbose_name="date joined"
                    ),
                ),
                ("is_organizer", models.BooleanField(default=False, help_text="May create tasks.")),
                (
                    "groups",
                    models.ManyToManyField(
                        blank=True,
                        help_text="The groups this user belongs to. A user will get all permissions granted to each of their groups.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.group",
                        verbose_name="groups",
                    ),
                ),
                (
                    "user_permissions",
                    models.ManyToManyField(
                        blank=True,
                        help_text="Specific permissions for this user.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.permission",
                        verbose_name="user permissions",
                    ),
                ),
            ],
            options={
                "verbose_name": "user",
                "verbose_name_plural": "users",
                "abstract": False,
            },
            managers=[
                ("objects", django.contrib.auth.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name="ApiToken",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("used_at", models.DateTimeField(null=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="api_tokens",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Archive",
            fields=[
                (
                    "publication",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="leaderboard.publication",
                    ),
                ),
                ("content", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="CorpusFile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("source", "Source"),
                            ("reference", "Reference"),
                            ("documents", "Documents"),
                        ],
                        max_length=20,
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                ("file", models.FileField(upload_to=leaderboard.models.corpora.storage_name)),
                (
                    "corpus",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="files",
                        to="leaderboard.corpus",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="DraftFile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("source", "Source"),
                            ("reference", "Reference"),
                            ("documents", "Documents"),
                        ],
                        max_length=20,
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                ("content", models.BinaryField()),
                (
                    "draft",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="files",
                        to="leaderboard.draft",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("score", "Score"),
                            ("score-slow", "Score Slow"),
                            ("rank", "Rank"),
                            ("overall", "Overall"),
                            ("power", "Power"),
                            ("survey", "Survey"),
                            ("draw", "Draw"),
                            ("training", "Training"),
                            ("overlap", "Overlap"),
                            ("publish", "Publish"),
                            ("consensus", "Consensus"),
                            ("mail", "Mail"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "target",
                    models.BigIntegerField(help_text="The id of the row that the job is about."),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        db_index=True,
                        default="waiting",
                        max_length=10,
                    ),
                ),
                (
                    "again",
                    models.BooleanField(
                        default=False, help_text="Asked for once more while it ran."
                    ),
                ),
                (
                    "attempts",
                    models.PositiveIntegerField(
                        default=0, help_text="Since it was last asked for."
                    ),
                ),
                (
                    "claims",
                    models.PositiveIntegerField(
                        default=0, help_text="Only rises, so it names a run."
                    ),
                ),
                ("lease_until", models.DateTimeField(null=True)),
                ("requested_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "notified_at",
                    models.DateTimeField(help_text="When a message was last sent.", null=True),
                ),
                ("progress", models.FloatField(default=0)),
                ("error", models.TextField(blank=True)),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("kind", "target"), name="job_key")],
            },
        ),
        migrations.CreateModel(
            name="Output",
            fields=[
                (
                    "submission",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="leaderboard.submission",
                    ),
                ),
                (
                    "segments",
                    models.JSONField(help_text="One string for each segment, scored or not."),
                ),
            ],
        ),
        migrations.AddField(
            model_name="submission",
            name="submitted_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="submissions",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.CreateModel(
            name="Task",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(max_length=60, unique=True)),
                ("title", models.CharField(max_length=200)),
                ("description", models.TextField(blank=True, max_length=100000)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "visibility",
                    models.CharField(
                        choices=[
                            ("public", "Public"),
                            ("invitation", "By invitation"),
                            ("draft", "Draft, for organizers only"),
                        ],
                        default="public",
                        max_length=20,
                    ),
                ),
                (
                    "invitation",
                    models.CharField(
                        default=leaderboard.models.tasks.new_invitation, max_length=40, unique=True
                    ),
                ),
                (
                    "needs_approval",
                    models.BooleanField(default=False, verbose_name="organizers approve each team"),
                ),
                ("terms", models.TextField(blank=True, max_length=100000)),
                ("time_zone", models.CharField(default="UTC", max_length=64)),
                ("opens_at", models.DateTimeField(blank=True, null=True, verbose_name="opening")),
                ("deadline", models.DateTimeField(blank=True, null=True)),
                (
                    "results_at",
                    models.DateTimeField(blank=True, null=True, verbose_name="results date"),
                ),
                ("results_announced", models.BooleanField(default=False)),
                (
                    "quota_total",
                    models.PositiveIntegerField(
                        blank=True,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(1)],
                        verbose_name="submissions in total",
                    ),
                ),
                (
                    "quota_daily",
                    models.PositiveIntegerField(
                        blank=True,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(1)],
                        verbose_name="submissions a day",
                    ),
                ),
                ("tracks", models.JSONField(blank=True, default=list)),
                (
                    "anonymity",
                    models.CharField(
                        choices=[
                            ("none", "Entries show their names"),
                            ("optional", "Each team chooses"),
                            ("all", "All entries are anonymous"),
                        ],
                        default="none",
                        max_length=20,
                    ),
                ),
                (
                    "board",
                    models.CharField(
                        choices=[
                            ("whole", "Scores on the whole test set"),
                            ("part", "Scores on a public part; the rest stays hidden"),
                            ("none", "No scores"),
                        ],
                        default="whole",
                        max_length=20,
                        verbose_name="live board",
                    ),
                ),
                (
                    "public_percent",
                    models.PositiveSmallIntegerField(
                        default=30,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(99),
                        ],
                        verbose_name="public part, in percent",
                    ),
                ),
                (
                    "final_on_whole",
                    models.BooleanField(
                        default=False, verbose_name="final ranking on the whole test set"
                    ),
                ),
                (
                    "releases_data",
                    models.BooleanField(
                        default=False, verbose_name="release references and outputs"
                    ),
                ),
                (
                    "invited",
                    models.ManyToManyField(
                        blank=True, related_name="invited_tasks", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "organizers",
                    models.ManyToManyField(
                        blank=True, related_name="organized_tasks", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "ordering": ["-created_at", "-pk"],
            },
        ),
        migrations.AddField(
            model_name="publication",
            name="task",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="publications",
                to="leaderboard.task",
            ),
        ),
        migrations.CreateModel(
            name="OverallRanking",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("metric", models.CharField(max_length=100)),
                (
                    "segments",
                    models.CharField(
                        choices=[
                            ("all", "Whole test set"),
                            ("public", "Public part"),
                            ("hidden", "Hidden part"),
                        ],
                        max_length=100,
                    ),
                ),
                ("summary", models.JSONField(help_text="The ranking's JSON, less the pairs.")),
                ("pairs", models.BinaryField()),
                (
                    "fingerprint",
                    models.CharField(help_text="Of all that it was built from.", max_length=64),
                ),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="overall_rankings",
                        to="leaderboard.task",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="draft",
            name="task",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="drafts",
                to="leaderboard.task",
            ),
        ),
        migrations.AddField(
            model_name="corpus",
            name="task",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="corpora",
                to="leaderboard.task",
            ),
        ),
        migrations.CreateModel(
            name="Team",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=150)),
                ("of_organizers", models.BooleanField(default=False)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("pending", "Awaits approval"),
                            ("approved", "Approved"),
                            ("declined", "Declined"),
                        ],
                        default="approved",
                        max_length=20,
                    ),
                ),
                (
                    "invitation",
                    models.CharField(
                        default=leaderboard.models.tasks.new_invitation, max_length=40, unique=True
                    ),
                ),
                ("anonymous", models.BooleanField(default=False)),
                (
                    "extension",
                    models.DateTimeField(blank=True, help_text="Its own deadline.", null=True),
                ),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="teams",
                        to="leaderboard.task",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddField(
            model_name="submission",
            name="team",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="submissions",
                to="leaderboard.team",
            ),
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "accepted_terms",
                    models.CharField(blank=True, help_text="Their SHA-256.", max_length=64),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to="leaderboard.task",
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to="leaderboard.team",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="TestSet",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(max_length=60)),
                ("title", models.CharField(max_length=200)),
                ("source_lang", models.CharField(blank=True, max_length=35)),
                ("target_lang", models.CharField(max_length=35)),
                ("method_options", models.JSONField(default=dict)),
                ("format", models.CharField(max_length=20)),
                (
                    "meta",
                    models.JSONField(
                        default=dict, help_text="What it takes to write the source again."
                    ),
                ),
                ("source_formats", models.JSONField(default=list)),
                ("segment_count", models.PositiveIntegerField()),
                (
                    "origin",
                    models.JSONField(
                        default=dict, help_text="How it was drawn; empty if uploaded."
                    ),
                ),
                (
                    "example",
                    models.TextField(blank=True, help_text="An output that anyone may download."),
                ),
                (
                    "power",
                    models.JSONField(
                        help_text="The last estimate of the gap that it detects.", null=True
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="test_sets",
                        to="leaderboard.task",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddField(
            model_name="submission",
            name="test_set",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="submissions",
                to="leaderboard.testset",
            ),
        ),
        migrations.CreateModel(
            name="OverlapCheck",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                (
                    "file",
                    models.FileField(blank=True, upload_to=leaderboard.models.corpora.storage_name),
                ),
                ("result", models.JSONField(null=True)),
                (
                    "test_set",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="overlap_checks",
                        to="leaderboard.testset",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "by_command",
                    models.BooleanField(default=False, help_text="From the command line."),
                ),
                ("text", models.TextField()),
                (
                    "public",
                    models.BooleanField(default=False, help_text="Shown beside the rankings."),
                ),
                ("at", models.DateTimeField(auto_now_add=True)),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="events",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="events",
                        to="leaderboard.task",
                    ),
                ),
                (
                    "test_set",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="events",
                        to="leaderboard.testset",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Draw",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("plan", models.JSONField()),
                ("sample", models.JSONField(null=True)),
                (
                    "avoids",
                    models.JSONField(
                        default=list, help_text="The confirmed draws that it keeps clear of."
                    ),
                ),
                (
                    "corpus",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="draws",
                        to="leaderboard.corpus",
                    ),
                ),
                (
                    "test_set",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="draw",
                        to="leaderboard.testset",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="TrainingData",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("file", models.FileField(upload_to=leaderboard.models.corpora.storage_name)),
                ("counts", models.JSONField()),
                ("avoids", models.JSONField(help_text="The confirmed draws that it leaves out.")),
                (
                    "corpus",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="training_data",
                        to="leaderboard.corpus",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                ("content", models.BinaryField()),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="uploads",
                        to="leaderboard.task",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="submission",
            name="upload",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="submissions",
                to="leaderboard.upload",
            ),
        ),
        migrations.CreateModel(
            name="Version",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("note", models.TextField(blank=True, help_text="What changed. It is public.")),
                ("metrics", models.JSONField(help_text="Measures, the official one first.")),
                ("metric_options", models.JSONField(default=dict)),
                (
                    "digest",
                    models.CharField(
                        help_text="Of the references and what is scored.", max_length=64
                    ),
                ),
                ("scored_count", models.PositiveIntegerField()),
                ("reference_count", models.PositiveIntegerField()),
                ("warnings", models.JSONField(default=list, help_text="For the organizers alone.")),
                (
                    "ready",
                    models.BooleanField(
                        default=False, help_text="Earlier submissions are scored again."
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "test_set",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="versions",
                        to="leaderboard.testset",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Statistics",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("signature", models.TextField()),
                ("npy", models.BinaryField()),
                (
                    "submission",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="statistics",
                        to="leaderboard.submission",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="statistics",
                        to="leaderboard.version",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "statistics",
            },
        ),
        migrations.CreateModel(
            name="Segment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "number",
                    models.PositiveIntegerField(help_text="From 1; the same in every version."),
                ),
                (
                    "label",
                    models.TextField(
                        blank=True, help_text="Its id in the organizer's file, if any."
                    ),
                ),
                ("source", models.TextField(blank=True)),
                ("references", models.JSONField()),
                ("document", models.TextField(blank=True)),
                ("domain", models.TextField(blank=True)),
                ("scored", models.BooleanField(default=True)),
                (
                    "version",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="segments",
                        to="leaderboard.version",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Ranking",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("metric", models.CharField(max_length=100)),
                (
                    "segments",
                    models.CharField(
                        choices=[
                            ("all", "Whole test set"),
                            ("public", "Public part"),
                            ("hidden", "Hidden part"),
                        ],
                        max_length=100,
                    ),
                ),
                ("summary", models.JSONField(help_text="The ranking's JSON, less the pairs.")),
                ("pairs", models.BinaryField()),
                (
                    "fingerprint",
                    models.CharField(help_text="Of all that it was built from.", max_length=64),
                ),
                (
                    "systems",
                    models.CharField(help_text="The key of an entries.Filter.", max_length=100),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rankings",
                        to="leaderboard.version",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Worker",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=300)),
                ("queue", models.CharField(max_length=20)),
                ("seen_at", models.DateTimeField()),
                ("reaches_broker", models.BooleanField(default=True)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("name", "queue"), name="worker_key")
                ],
            },
        ),
        migrations.CreateModel(
            name="OutsideScores",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("signature", models.TextField()),
                ("npy", models.BinaryField()),
                (
                    "submission",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="outside_scores",
                        to="leaderboard.submission",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "outside scores",
                "constraints": [
                    models.UniqueConstraint(fields=("signature", "submission"), name="outside_key")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="publication",
            constraint=models.UniqueConstraint(fields=("task", "number"), name="findings_number"),
        ),
        migrations.AddConstraint(
            model_name="overallranking",
            constraint=models.UniqueConstraint(
                fields=("task", "metric", "segments"), name="overall_key"
            ),
        ),
        migrations.AddConstraint(
            model_name="team",
            constraint=models.UniqueConstraint(
                condition=models.Q(("of_organizers", True)),
                fields=("task",),
                name="one_organizers_team",
            ),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.UniqueConstraint(fields=("task", "user"), name="one_team_a_task"),
        ),
        migrations.AddConstraint(
            model_name="testset",
            constraint=models.UniqueConstraint(fields=("task", "slug"), name="test_set_slug"),
        ),
        migrations.AddConstraint(
            model_name="version",
            constraint=models.UniqueConstraint(
                fields=("test_set", "number"), name="version_number"
            ),
        ),
        migrations.AddConstraint(
            model_name="statistics",
            constraint=models.UniqueConstraint(
                fields=("version", "signature", "submission"), name="statistics_key"
            ),
        ),
        migrations.AddConstraint(
            model_name="segment",
            constraint=models.UniqueConstraint(fields=("version", "number"), name="segment_number"),
        ),
        migrations.AddConstraint(
            model_name="ranking",
            constraint=models.UniqueConstraint(
                fields=("version", "metric", "segments", "systems"), name="ranking_key"
            ),
        ),
    ]
