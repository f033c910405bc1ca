"""What the commands share in declaring their options and in receiving the values."""

from collections.abc import Callable, Sequence
from dataclasses import fields
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar

import click
from click.core import ParameterSource

from scoring.errors import InputError

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]
Settings = TypeVar("Settings", bound="DataclassInstance")

# This lets a shell complete the name. It checks nothing, as the readers refuse in their own words.
FILE = click.Path(allow_dash=True, readable=False)


def with_options(options: Sequence[Decorator], command: Command) -> Command:
    """Return the command with the options added, which its help lists in this order."""
    for option in reversed(options):
        command = option(command)
    return command


def take_settings(arguments: dict[str, Any], kind: type[Settings]) -> Settings:
    """Return a dataclass made of the arguments that are named like its fields, and remove them."""
    names = [field.name for field in fields(kind) if field.name in arguments]
    return kind(**{name: arguments.pop(name) for name in names})


def gathered(name: str, kind: type) -> Decorator:
    """Return a decorator that passes a command one dataclass, as `name`, in place of its fields."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def with_settings(**arguments: Any) -> Any:
            arguments[name] = take_settings(arguments, kind)
            return command(**arguments)

        return with_settings

    return decorate


def was_given(parameter: str) -> bool:
    """Return whether the user set this parameter of the running command, even to its default."""
    return click.get_current_context().get_parameter_source(parameter) != ParameterSource.DEFAULT


def check_standard_input(paths: Sequence[str]) -> None:
    """Refuse paths that name standard input more than once."""
    if paths.count("-") > 1:
        raise InputError("Standard input can be read only once, but - is given more than once.")
