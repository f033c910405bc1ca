"""Cutting outputs to the references' segments, for a test set that has resegmentation.

`cuts` knows which entries lack their cut, and `cutting` has the jobs that make one. `signatures`
names it in a measure. All other code reads an entry's text through `versions.output`.
"""
