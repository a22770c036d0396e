"""Each file is one story on a fresh disk. Its tests are the steps, and run in order."""

import os
import shutil
from pathlib import Path

import pytest

from tests.boot.console import Console
from tests.boot.machine import Machine
from tests.boot.phone import Phone
from tests.boot.service import Service


@pytest.fixture(scope="module")
def machine(request):
    if "BLUFF_IMAGE" not in os.environ:
        pytest.exit("Run these with: sudo scripts/check-boot FOLDER")
    image = Path(os.environ["BLUFF_IMAGE"])
    machine = Machine(image, image / request.path.stem.removeprefix("test_"))
    shutil.rmtree(machine.folder, ignore_errors=True)
    machine.folder.mkdir()
    machine.insert_fresh_disk()
    try:
        machine.switch_on()
        machine.run("tar -xf /dev/vdb -C /home/pi && chown -R pi: /home/pi")
        yield machine
    finally:
        machine.pull_the_plug()


@pytest.fixture(autouse=True)
def keep_evidence(request, machine, console):
    """Leaves the display's last picture for each step, and the newest journal, in the machine's folder."""
    yield
    console.picture().save(machine.folder / f"{request.node.name}.png")
    if machine.is_on():
        (machine.folder / "journal.log").write_text(machine.run("journalctl -o short-monotonic | grep -v qemu-ga"))


@pytest.fixture(scope="module")
def console(machine):
    return Console(machine)


@pytest.fixture(scope="module")
def phone(machine):
    return Phone(machine)


@pytest.fixture(scope="module")
def service(machine):
    return Service(machine)
