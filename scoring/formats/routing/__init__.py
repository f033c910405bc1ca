"""Telling which test set each output of an upload is for, by its path or by its records' ids."""

from scoring.formats.routing.destinations import Destination
from scoring.formats.routing.paths import named_in
from scoring.formats.routing.portions import Portion, divide

__all__ = ["Destination", "Portion", "divide", "named_in"]
