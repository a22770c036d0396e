"""A phone inside the virtual machine. It has a radio of its own, and no other way to the referee."""

import json
import re
from shlex import quote

from tests.boot.machine import wait_until

ON_THE_PHONE = "ip netns exec phone"
COOKIES = "--cookie", "/run/phone.cookies", "--cookie-jar", "/run/phone.cookies"


class Phone:
    def __init__(self, machine):
        self._machine, self.address = machine, None

    def join_by_code(self, code):
        fields = dict(re.findall(r"(\w):([^;]*);", code.removeprefix("WIFI:")))
        self.join(fields["S"], fields["P"])

    def join(self, name, password):
        network = f'ctrl_interface=/run/phone\nnetwork={{\nssid={name.encode().hex()}\npsk="{password}"\n}}\n'
        self._machine.attempt(f"{ON_THE_PHONE} wpa_cli -p /run/phone terminate && sleep 2")
        self._machine.run(f"printf %s {quote(network)} >/run/phone.conf")
        self._machine.run(f"{ON_THE_PHONE} wpa_supplicant -B -i wlan1 -c /run/phone.conf")
        is_joined = f"{ON_THE_PHONE} wpa_cli -p /run/phone status | grep wpa_state=COMPLETED"
        wait_until(lambda: self._machine.succeeds(is_joined), f"the phone to join {name}")
        self._machine.run(f"{ON_THE_PHONE} udhcpc -i wlan1 --now --quit --retries 20")

    def get(self, path, *options):
        """The body, or None if the request has failed."""
        request = " ".join(map(quote, ["curl", "-sSf", "--max-time", "60", *COOKIES, *options, self.address + path]))
        code, body, _ = self._machine.attempt(f"{ON_THE_PHONE} {request}")
        return body if code == 0 else None

    def become_host(self, invitation):
        players, self.address = self.address, invitation
        assert players.endswith(json.loads(self.get("invited/accept", "--request", "POST"))["path"])
        self.address = players

    def view(self):
        return json.loads(wait_until(lambda: self.get("view"), "the page"))["view"]

    def tap(self, action, **fields):
        message = {"id": 1, "revision": self.view()["revision"], "action": action} | fields
        assert json.loads(self.get("tap", "--json", json.dumps(message)))["refusal"] is None
