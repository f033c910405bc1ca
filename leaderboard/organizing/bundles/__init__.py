"""Bundles: a folder or an archive with a `task.toml` and the files that it names.

`importing.load` takes a bundle from `files`. `manifest` reads its `task.toml`, and `preparing`
reads and checks each test set, with the scores that `score_files` and `baseline_scores` find for
it. In one transaction, `task_setup` and `storing` then add what is new. `export` writes a task as
such a bundle.
"""
