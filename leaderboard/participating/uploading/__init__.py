"""One upload for several test sets.

`choices` says which test sets can take a file. `plan` says which file goes where, and what is wrong
with it. `sending` turns a plan into submissions, and `holding` keeps the files while their sender
looks the plan over. `doubtful` holds a file for one test set in the same way, if it has a grave
warning or its columns are to be chosen. `columns` keeps such choices.
"""
