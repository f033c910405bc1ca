"""Metrics that `deadheat scorer` computes on the organizers' own machines.

`enrolling` makes a metric when its first scorer comes, `claims` leases entries to scorers,
`reports` takes what they post, `presence` notes who is there, and `changes` has what organizers do.
Every change happens under the task's lock, so none meets a deletion, a correction or another claim.
"""
