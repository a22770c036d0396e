"""`bluff address`: the running referee's codes for phones, for a Pi that has no display to show them."""

import sys
from pathlib import Path

import click

from companion.commands.errors import BadInput
from companion.commands.starting import print_code, print_invitation, print_network_advice, state_option
from companion.store.folders import is_claimed, table_folder
from companion.web.address_file import address_path, read_addresses


@click.command("address")
@click.option("--host", "is_for_host", is_flag=True, help="Print the code that makes one phone a host, and no other.")
@state_option
def command(is_for_host: bool, state: Path | None) -> None:
    """Print the addresses and QR codes at which phones and a TV join the running referee.

    \b
    Examples, on a Pi with no display:
      sudo bluff address
      sudo bluff address --host     for your own phone
    """
    folder = state or table_folder()
    try:
        served = read_addresses(folder)
    except PermissionError:
        raise BadInput(
            f"{address_path(folder)}: it holds a secret, and you may not read it; run sudo bluff address"
        ) from None
    if served is None or not is_claimed(folder):
        raise BadInput(f"{folder}: no referee serves a page from there; start one with bluff play, or reboot the Pi")
    if is_for_host and served.host_invitation:
        print_code("The first phone to open this becomes a host:", served.host_invitation, served, sys.stdout)
        print_network_advice(served, sys.stdout)
    else:
        print_invitation(served, sys.stdout)
        print("To make your own phone a host, add --host.", file=sys.stderr)
