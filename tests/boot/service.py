"""What systemd and the kernel know of the running referee."""


class Service:
    def __init__(self, machine):
        self._machine = machine

    def __getitem__(self, name):
        return self._machine.run(f"systemctl show bluff --value --property {name}").strip()

    def open_devices(self):
        return set(self._machine.run(f"find /proc/{self['MainPID']}/fd -lname '/dev/*' -printf '%l\\n'; true").split())

    def complaints(self):
        """All that it has printed since the boot."""
        return self._machine.run("journalctl --quiet --boot --output cat --identifier bluff").splitlines()
