"""Resegmentation, by which a test set cuts each output to the references' segments.

`setting` records it in a version, and `signatures` names it in a measure. `cuts` knows which
entries lack their cut, and `evaluation.cutting` has the jobs that make one. All other code reads an
entry's text through `versions.output`.
"""
