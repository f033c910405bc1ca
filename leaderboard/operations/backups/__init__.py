"""A whole site as one zip file, which restores to SQLite or PostgreSQL and to any later release.

manifest.json     {"format": 1, "migrations": [[app, name], ...]}: the schema of the tables
tables/T.jsonl    the table's column names, then a list of values for each row
files/NAME        corpora and what was made from them
"""

FORMAT = 1
