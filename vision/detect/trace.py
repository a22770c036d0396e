"""Times the reader's stages and, if asked, keeps a picture of each."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from vision.arrays import Image


class Trace:
    def __init__(self, keep_pictures: bool = False) -> None:
        self.seconds: defaultdict[str, float] = defaultdict(float)
        self.pictures: dict[str, Image] = {}
        self._keep_pictures = keep_pictures

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        started = time.thread_time()
        yield
        self.seconds[name] += time.thread_time() - started

    def picture(self, name: str, draw: Callable[[], Image]) -> None:
        if self._keep_pictures:
            self.pictures[name] = draw()
