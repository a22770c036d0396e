"""The `bluff` command."""

from importlib import import_module

import click

from companion import __version__

COMMANDS = ("play", "simulate", "read", "referee", "games", "doctor")


class _LazyGroup(click.Group):
    """Loads only the command that is run, so that none pays for another's imports."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"companion.commands.{cmd_name}").command
        return command


@click.group("bluff", cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="bluff %(version)s")
def main() -> None:
    """Referee Bluff, Perudo and Liar's Dice, played with real dice.

    \b
    Examples:
      bluff simulate              try it in a browser, with no hardware
      bluff read table.jpg        read the dice in a photo
      bluff referee game.txt      judge a game that is written down
      bluff play                  referee at the table, on a Raspberry Pi
    """
