"""What input at each limit, and just past it, costs the real command: processor time and peak memory. Linux only.

    python -m benchmarks.limits [GROUP…]

The status is 1 if a case takes over 10 s or 300 MB, is refused though within its limit, or is let in though past it.
"""

import asyncio
import contextlib
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import aiohttp
import psutil
from PIL import Image as Pillow

from benchmarks.limit_inputs import GROUPS, Case
from benchmarks.measuring import BLUFF, SERVICE, memory_mb
from benchmarks.upload_pictures import pictures
from companion.web.messages import MOST_MARKS
from companion.web.phones import LONGEST_MESSAGE, MOST_PHONES
from companion.web.upload_limits import MOST_FRAME_BYTES
from tests.support.uploads import saved

MOST_SECONDS, MOST_MB = 10, 300
# Runs a command, from a bare interpreter: a process inherits the peak of the one that it was forked from.
_RUN = """
import json, resource, subprocess, sys, tempfile
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
errors = tempfile.TemporaryFile("w+")
with subprocess.Popen(sys.argv[1:], stdout=subprocess.PIPE, stderr=errors) as child:
    for line in child.stdout:
        if line.startswith(b"http"):
            child.terminate()
errors.seek(0)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(json.dumps([used.ru_utime + used.ru_stime, used.ru_maxrss * 1024 / 10**6, child.returncode, errors.read()]))
"""


class Cost(NamedTuple):
    title: str
    seconds: float
    mb: float
    outcome: str
    is_as_expected: bool


def run(case: Case) -> Cost:
    with Path(case.stdin or "/dev/null").open("rb") as stdin:
        command = [sys.executable, "-c", _RUN, *BLUFF, *case.command.split()]
        seconds, mb, status, errors = json.loads(subprocess.check_output(command, stdin=stdin))
    is_as_expected = case.refusal in errors if case.refusal else status in (0, 3)
    error = errors.strip().rpartition("\n")[2] if case.refusal or not is_as_expected else ""
    return Cost(case.title, seconds, mb, f"status {status} {error[:110]}", is_as_expected)


async def _send_all(address: str, process: psutil.Process) -> list[Cost]:
    costs = []

    @contextlib.contextmanager
    def measured(title: str, *expected: object) -> Iterator[set[object]]:
        answers, before = set[object](), sum(process.cpu_times()[:2])
        Path(f"/proc/{process.pid}/clear_refs").write_text("5")  # resets the peak
        yield answers
        seconds, mb = sum(process.cpu_times()[:2]) - before, memory_mb("VmHWM", process.pid)
        costs.append(Cost(title, seconds, mb, f"answer {answers}", answers <= set(expected)))

    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:

        async def post(url: str, data: bytes | str) -> int:
            async with session.post(url, data=data) as answer:
                return answer.status

        marks = [{"x": 1, "y": 1, "field": None}] * MOST_MARKS
        tap = json.dumps({"id": 1, "revision": 1, "action": "mark-track", "marks": marks}).ljust(LONGEST_MESSAGE)
        for title, message, status in (
            ("the longest message", tap, 200),
            ("a message of brackets", "[" * LONGEST_MESSAGE, 200),
            ("a message with a byte too many", tap + " ", 413),
        ):
            with measured(title, status) as answers:
                answers.add(await post(address + "tap", message))
        with measured(f"{MOST_PHONES} phones, each with the longest message", True) as answers:
            phones = [await session.ws_connect(address + "socket") for _ in range(MOST_PHONES)]
            for phone in phones:
                await phone.receive_json()
                await phone.send_str(tap[:-1])
                answers.add((await phone.receive()).type is aiohttp.WSMsgType.TEXT)
        with measured("a phone too many", 503) as answers:
            answers.add(await post(address + "tap", tap))
        await asyncio.gather(*(phone.close() for phone in phones))

        async with session.post(address + "host/camera") as answer:
            camera = f"{address.rstrip('/').rpartition('/')[0]}/{(await answer.json())['key']}/camera/frame"
        for title, data in await asyncio.to_thread(lambda: list(pictures())):
            if len(data) <= MOST_FRAME_BYTES:
                with measured(f"frame: {title}", 200, 400) as answers:
                    answers.add(await post(camera, data))
        with measured("a frame with a byte too many", 413) as answers:
            answers.add(await post(camera, saved(Pillow.new("L", (8, 8)), "JPEG").ljust(MOST_FRAME_BYTES + 1)))
    return costs


def page() -> list[Cost]:
    """Phones' messages and a camera page's frames, all sent to one referee. `benchmarks.uploads` sends photos."""
    command = [*BLUFF, "play", "--camera", "browser", "--no-browser", "--port", "0", "--state", "state"]
    Path("page.toml").write_text('[page]\nhost = "127.0.0.1"\n')
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with subprocess.Popen([*command, "--settings", "page.toml"], env=SERVICE, **pipes) as child:
        try:
            return asyncio.run(_send_all(child.stdout.readline().strip(), psutil.Process(child.pid)))
        finally:
            child.kill()


def main(groups: list[str]) -> bool:
    has_failed = False
    for group in groups:
        print(group)
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            for cost in page() if group == "page" else map(run, GROUPS[group]()):
                is_good = cost.is_as_expected and cost.seconds <= MOST_SECONDS and cost.mb <= MOST_MB
                has_failed |= not is_good
                figures = f"{cost.seconds:5.1f} s {cost.mb:4.0f} MB"
                print(f"{'' if is_good else 'FAILS':6}{cost.title:44}{figures}  {cost.outcome}", flush=True)
    return has_failed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or [*GROUPS, "page"]))
