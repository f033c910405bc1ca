"""What organizers do with rounds of human rating. The layer `rating` has what the raters do.

To open one, `choosing` offers the systems, `requests` checks what is asked for, and `planning`
works it out, with passages from `drawing` and any human reference from `references`. `opening`
stores that plan. `tie_breaks` asks for the round that follows a closed one.

Before that, `estimates` gives a plan's hours, by `pace`, and its gap, by `earlier_ratings`.
`exposure` says which secrets its raters will see.

While it runs, `raters` adds people and looks after their links, `rater_reports` says how each is
doing, and `tally` what would count. None of them tells of a system's score.

`closing` ends it, and `results` turns its answers into metrics, whose names `metric_labels` checks.
`recounting` leaves a rater out or keeps them from a team, and has a closed round counted anew.
`editing`, `exporting` and `deleting` do what they say.

A change takes its locks in the order task, test set, team, round.
"""
