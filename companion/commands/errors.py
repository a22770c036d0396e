"""The ways in which a command ends badly: one line on standard error, and an exit status that scripts rely on."""

from typing import IO, Any

import click


def print_error(message: str) -> None:
    """One line, even where a file name holds a line break or a terminal escape."""
    click.echo("bluff: " + "".join(c if c.isprintable() else repr(c)[1:-1] for c in message), err=True)


class _OneLineError(click.ClickException):
    def show(self, file: IO[Any] | None = None) -> None:
        print_error(self.message)


class DeviceFault(_OneLineError):
    exit_code = 1


class BadInput(_OneLineError):
    exit_code = 2


class Unsure(_OneLineError):
    exit_code = 3
