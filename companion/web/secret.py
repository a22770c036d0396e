"""A secret in a page's address. It is stored, so that phones stay joined through a restart."""

import base64
import contextlib
import hmac
import os
import re
import secrets
from pathlib import Path

from companion.store.folders import write_whole

# With this length the whole address fits a QR code of 29 modules, which the OLED can show at two pixels each.
RANDOM_BYTES = 15
_STORED = re.compile(r"1 ([\w-]{20})\n", re.ASCII)  # the format's version, then the secret


def is_same(guess: str, secret: str) -> bool:
    return secrets.compare_digest(guess.encode(errors="replace"), secret.encode())


class Secret:
    """With no path, it lasts until the referee stops."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self.value, self.is_saved = "", True
        # On a read-only disk the file may hold a secret that has been replaced since, so it is not believed.
        if path and os.access(path.parent, os.W_OK):
            with contextlib.suppress(OSError, ValueError):
                stored = _STORED.fullmatch(path.read_text())
                self.value = stored[1] if stored else ""
        if not self.value:
            self.renew()

    def matches(self, guess: str) -> bool:
        return is_same(guess, self.value)

    def derive(self, purpose: str) -> str:
        """Another secret that changes with this one, and from which this one cannot be worked out."""
        digest = hmac.digest(self.value.encode(), purpose.encode(), "sha256")
        return base64.urlsafe_b64encode(digest[:RANDOM_BYTES]).decode()

    def renew(self) -> None:
        self.value, self.is_saved = secrets.token_urlsafe(RANDOM_BYTES), self._path is None
        self.save()

    def save(self) -> None:
        """Tries to store it, unless that has been done."""
        if self._path and not self.is_saved:
            with contextlib.suppress(OSError):
                self._path.unlink(missing_ok=True)  # the old secret must not return, even if the disk is full
                write_whole(self._path, f"1 {self.value}\n".encode(), mode=0o600)
                self.is_saved = True
