"""The phones' WebSockets. Each has its own sender and is sent only the newest view, so a slow one delays nobody."""

import asyncio
import contextlib
import json

from aiohttp import WSCloseCode, WSMsgType, web

from companion.game.inputs import Post, Tap
from companion.game.view import View
from companion.rules.phrase import Phrase
from companion.web.guard import TokenBucket
from companion.web.messages import Malformed, parse
from companion.web.presenting import Presenter

MOST_PHONES = 250
LONGEST_MESSAGE = 8192
TAPS_A_SECOND, TAPS_AT_ONCE = 20, 60
HEARTBEAT_SECONDS = 20
ANSWER_SECONDS = 5
LOCKED_OUT = 4001


async def dismiss(request: web.Request, socket: web.WebSocketResponse, code: int, why: str = "") -> None:
    """Closes a socket, by force if the phone has stopped reading."""
    with contextlib.suppress(TimeoutError, ConnectionError):
        await asyncio.wait_for(socket.close(code=code, message=why.encode()), 1)
    if request.transport:
        request.transport.abort()


class _Phone:
    def __init__(self, request: web.Request, socket: web.WebSocketResponse) -> None:
        self.request, self.socket = request, socket
        self.wake = asyncio.Event()
        self.replies: list[str] = []


class Phones:
    """All the phones that have joined. For the server's thread only."""

    def __init__(self, view: View, post: Post) -> None:
        self._view, self._post = view, post
        self._text: str | None = None
        self._phones: set[_Phone] = set()

    def show(self, view: View) -> None:
        self._view, self._text = view, None
        for phone in self._phones:
            phone.wake.set()

    async def dismiss_all(self, code: int) -> None:
        await asyncio.gather(*(dismiss(phone.request, phone.socket, code) for phone in self._phones))

    async def serve(self, request: web.Request) -> web.StreamResponse:
        if len(self._phones) >= MOST_PHONES:
            raise web.HTTPServiceUnavailable(text="Too many phones have joined.")
        socket = web.WebSocketResponse(heartbeat=HEARTBEAT_SECONDS, max_msg_size=LONGEST_MESSAGE, compress=False)
        await socket.prepare(request)
        phone = _Phone(request, socket)
        self._phones.add(phone)
        sender = asyncio.create_task(self._send(phone))
        try:
            await self._listen(phone)
        finally:
            self._phones.discard(phone)
            sender.cancel()
        return socket

    def _newest(self) -> str:
        self._text = self._text or json.dumps({"view": Presenter(self._view.language).view(self._view)})
        return self._text

    async def _send(self, phone: _Phone) -> None:
        sent = None
        with contextlib.suppress(ConnectionError):
            while True:
                phone.wake.clear()
                replies, phone.replies = phone.replies, []
                if self._newest() != sent:
                    sent = self._newest()
                    await phone.socket.send_str(sent)
                for reply in replies:
                    await phone.socket.send_str(reply)
                await phone.wake.wait()

    async def _listen(self, phone: _Phone) -> None:
        bucket = TokenBucket(TAPS_A_SECOND, TAPS_AT_ONCE)
        async for message in phone.socket:
            if not bucket.take() or len(phone.replies) > TAPS_AT_ONCE:
                await dismiss(phone.request, phone.socket, WSCloseCode.POLICY_VIOLATION, "Too many messages")
                return
            if message.type is not WSMsgType.ERROR:
                answer = await self._answer(message.data)
                phone.replies.append(json.dumps(answer))
                phone.wake.set()

    async def _answer(self, data: object) -> dict[str, object]:
        """The reply to one message. It waits for the referee, so that no phone has two taps in the queue."""
        if data == "ping":  # browsers cannot see a WebSocket's own pings
            return {"pong": True}
        try:
            number, revision, action = parse(data if isinstance(data, str) else "")
        except Malformed as error:
            return {"id": None, "refusal": f"The message is malformed: {error}"}
        loop = asyncio.get_running_loop()
        answers: asyncio.Queue[Phrase | None] = asyncio.Queue()

        def reply(refusal: Phrase | None) -> None:
            with contextlib.suppress(RuntimeError):  # the server has stopped
                loop.call_soon_threadsafe(answers.put_nowait, refusal)

        self._post(Tap(action, revision, reply))
        try:
            refusal = await asyncio.wait_for(answers.get(), ANSWER_SECONDS)
        except TimeoutError:
            return {"id": number, "refusal": "The referee did not answer"}
        return {"id": number, "refusal": Presenter(self._view.language).words(refusal)}
