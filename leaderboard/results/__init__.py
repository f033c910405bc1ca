"""Stored rankings and the state of submissions, as one visitor may see them."""
