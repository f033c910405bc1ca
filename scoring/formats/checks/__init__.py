"""Warnings about text that can be scored, but is probably not what was meant."""
