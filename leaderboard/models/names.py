"""When two names of accounts or teams are the same name."""

import unicodedata


def fold_name(name: str) -> str:
    """Return what is left of a name without its case and its choice among equivalent characters.

    The database cannot be asked to do this. SQLite knows the case of ASCII letters only, and what
    PostgreSQL knows depends on its locale. The result is stored, so a change needs a migration.
    """
    folded = unicodedata.normalize("NFKC", name).casefold()
    # Folding takes some letters apart, so the result is normalized again.
    return unicodedata.normalize("NFKC", folded)
