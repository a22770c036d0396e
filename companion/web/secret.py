"""The secret in the page's address. It is stored, so that phones stay joined through a restart."""

import contextlib
import logging
import re
import secrets
from pathlib import Path

from companion.store.folders import write_whole

# With this length the whole address fits a QR code of 29 modules, which the OLED can show at two pixels each.
RANDOM_BYTES = 15
_STORED = re.compile(r"1 ([\w-]{20})\n", re.ASCII)  # the format's version, then the secret

log = logging.getLogger(__name__)


class Secret:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.value = ""
        with contextlib.suppress(OSError, ValueError):
            stored = _STORED.fullmatch(path.read_text())
            self.value = stored[1] if stored else ""
        if not self.value:
            self.renew()

    def matches(self, guess: str) -> bool:
        return secrets.compare_digest(guess.encode(errors="replace"), self.value.encode())

    def renew(self) -> None:
        self.value = secrets.token_urlsafe(RANDOM_BYTES)
        try:
            self._path.unlink(missing_ok=True)  # the old secret must not return, even if the new one cannot be saved
            write_whole(self._path, f"1 {self.value}\n".encode(), mode=0o600)
        except OSError as error:
            log.warning("page: phones must scan again after a restart (%s)", error)
