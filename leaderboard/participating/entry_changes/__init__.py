"""Changing whether an entry is in the running, and whether it is its team's primary one.

Each change returns the sentences that say what it did, which may be that it had been made already.
"""
