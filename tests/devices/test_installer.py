"""A copy of the installer, with every path moved into a temporary root, and stand-ins for the system's programs."""

import re
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]
SYSTEM_FOLDERS = re.compile(r"(?<=[\s=>(])/(?=(boot|etc|opt|proc|run|usr|var)/)")
REAL = ("cp", "dirname", "grep", "ln", "mkdir", "mktemp", "rm", "touch")
ONLY_LOGGED = ("apt-get", "getent", "nmcli", "raspi-config", "sync", "systemctl", "useradd", "usermod")
STAND_INS = dict.fromkeys(ONLY_LOGGED, "") | {
    "id": "echo 0",
    "install": f'exec {shutil.which("install")} $(echo "$@" | {shutil.which("sed")} "s/-[og] bluff//g")',
    "python3": '[ "$2" != venv ] || for name in pip bluff; do install -D "$0" "${!#}/bin/$name"; done',
}


@pytest.fixture
def install(tmp_path):
    """Runs the installer on a Pi that is `tmp_path`. It finds no program but those above."""
    for folder in ("usr/bin", "usr/local/bin", "boot/firmware", "proc/device-tree", "source/companion/settings"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "proc/device-tree/model").write_text("Raspberry Pi 4 Model B")
    for name in ("pyproject.toml", "README.md", "hardware", "vision", "companion/settings/example.toml"):
        (tmp_path / "source" / name).touch()
    programs = tmp_path / "usr/bin"
    for name in REAL:
        (programs / name).symlink_to(shutil.which(name))
    for name, body in STAND_INS.items():
        (programs / name).write_text(f'#!/bin/bash\necho {name} "$@" >>{tmp_path}/log\n{body}\n')
        (programs / name).chmod(0o755)
    installer = shutil.copytree(PROJECT / "systemd", tmp_path / "source/systemd") / "install"
    script = SYSTEM_FOLDERS.sub(f"{tmp_path}/", installer.read_text())
    outside = re.findall(r"""(?<=[\s=<>(])["']?/[\w/]+""", script.replace(str(tmp_path), "ROOT"))
    assert set(outside) == {"/dev/null"}, "this path would not be in the temporary root"
    installer.write_text(script)

    def run(*flags):
        only_these = {"PATH": str(programs), "TMPDIR": str(tmp_path)}
        return subprocess.run([installer, *flags], capture_output=True, text=True, env=only_these, cwd=tmp_path)

    return run


def test_it_upgrades_no_package_that_it_runs_over(install, tmp_path):
    done = install()
    assert done.returncode == 0, done.stderr
    installs = [line.split() for line in (tmp_path / "log").read_text().splitlines() if "apt-get install" in line]
    assert {"wpasupplicant", "iw", "python3-cryptography"} <= {word for line in installs for word in line}
    assert all("--no-upgrade" in line for line in installs)


def test_each_choice_of_display_replaces_the_other_and_outlasts_an_upgrade(install, tmp_path):
    displays = {"spi-display": {"controller": "ssd1309", "bus": "spi"}, "no-display": {"controller": "none"}}
    for name in ("spi-display", "no-display", "spi-display"):
        for flags in ([f"--{name}"], []):
            done = install(*flags)
            assert done.returncode == 0, done.stderr
            stored = {path.name: tomllib.loads(path.read_text()) for path in tmp_path.glob("etc/bluff/*-display.toml")}
            assert stored == {f"{name}.toml": {"version": 1, "display": displays[name]}}
            assert done.stdout.endswith("sudo bluff address --host\n") == (name == "no-display")


@pytest.mark.parametrize(
    "flags",
    [
        "--country",
        "--country Germany",
        "--country 1;",
        "--hotspot --no-hotspot",
        "--uninstall --hotspot",
        "--spi-display --no-display",
    ],
)
def test_it_refuses_wrong_flags_before_it_does_anything(install, tmp_path, flags):
    done = install(*flags.split())
    assert done.returncode == 2 and "--country" in done.stderr and not (tmp_path / "log").exists()
