"""Many uploaded files on their way to several test sets.

`table` groups the files by their names and applies the organizer's `amendments`, which `editing`
stores. `phase_offer` proposes the phases. `checking` reads each test set and names its faults, and
`confirming` makes all of them or none. Files that come with a `task.toml` go to `as_bundle`.
"""
