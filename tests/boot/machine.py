"""Debian under qemu, with no network card. Commands reach it through qemu's guest agent."""

import base64
import contextlib
import json
import shlex
import socket
import subprocess
import time

PATIENCE_SECONDS, INSTALL_SECONDS = 240, 900  # emulation is slow


def wait_until(condition, what, seconds=PATIENCE_SECONDS):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.25)
    return result


class Machine:
    """Keeps its changes to the disk in `folder`, with its console, and what its display was sent since it booted."""

    def __init__(self, image, folder):
        self.image, self.folder, self.display_log, self._qemu = image, folder, folder / "display.log", None

    def insert_fresh_disk(self):
        backing = ("-b", self.image / "disk.img", "-F", "raw")
        subprocess.run(["qemu-img", "create", "-q", "-f", "qcow2", *backing, self.folder / "disk.qcow2"], check=True)

    def switch_on(self):
        options = f"""
            -accel tcg -cpu Nehalem -smp 2 -m 1024 -nodefaults -display none -no-reboot -device virtio-rng
            -kernel ../vmlinuz -initrd ../initrd.img -append 'root=/dev/vda console=ttyS0 mitigations=off'
            -drive file=disk.qcow2,if=virtio -drive file=../sources.tar,if=virtio,format=raw,readonly=on
            -chardev file,id=console,path=console.log,append=on -serial chardev:console -device virtio-serial
            -chardev socket,id=agent,path=agent,server=on,wait=off
            -device virtserialport,chardev=agent,name=org.qemu.guest_agent.0
            -chardev file,id=display,path={self.display_log.name} -device virtserialport,chardev=display,name=display
        """
        self._qemu = subprocess.Popen(["qemu-system-x86_64", *shlex.split(options)], cwd=self.folder)
        wait_until(self._answers, "the boot")

    def is_on(self):
        return self._qemu.poll() is None

    def pull_the_plug(self):
        if self._qemu:
            self._qemu.kill()
            self._qemu.wait()

    def wait_until_off(self):
        assert self._qemu.wait(PATIENCE_SECONDS) == 0

    def reboot(self):
        self.run("systemd-run --on-active=1 --timer-property=AccuracySec=1 reboot")
        self.wait_until_off()
        self.switch_on()

    def run(self, command, *, seconds=PATIENCE_SECONDS):
        """The output of a shell command, which must succeed."""
        code, output, errors = self.attempt(command, seconds=seconds)
        assert code == 0, f"{command}\n{output.decode(errors='replace')}{errors}"
        return output.decode()

    def type(self, command):
        """The same in a login of the Pi's user, in the project's folder."""
        return self.run(f"su --login pi --command {shlex.quote(f'cd new && {command}')}", seconds=INSTALL_SECONDS)

    def succeeds(self, command):
        return self.attempt(command)[0] == 0

    def attempt(self, command, *, seconds=PATIENCE_SECONDS):
        """A shell command's exit code, its output as bytes, and its errors."""
        shell = ["-c", f"export PATH=/usr/local/bin:/usr/sbin:/usr/bin LANG=C.UTF-8; {command}"]
        started = self._ask("guest-exec", {"path": "/bin/sh", "arg": shell, "capture-output": True})

        def ending():
            status = self._ask("guest-exec-status", started)
            return status["exited"] and status

        ended = wait_until(ending, command, seconds)
        output, errors = (base64.b64decode(ended.get(key, "")) for key in ("out-data", "err-data"))
        return ended.get("exitcode"), output, errors.decode(errors="replace")

    def _answers(self):
        assert self.is_on(), f"qemu has ended; see {self.folder}/console.log"
        with contextlib.suppress(OSError):
            return self._ask("guest-ping", {}, seconds=2) == {}

    def _ask(self, command, arguments, seconds=60):
        number = time.monotonic_ns()  # an answer to an earlier question may still come
        with socket.socket(socket.AF_UNIX) as agent:
            agent.settimeout(seconds)
            agent.connect(str(self.folder / "agent"))
            agent.sendall(json.dumps({"execute": command, "arguments": arguments, "id": number}).encode())
            for answer in map(json.loads, agent.makefile("rb")):
                if answer.get("id") == number:
                    assert "error" not in answer, answer
                    return answer["return"]
        raise ConnectionError("the virtual machine has gone")
