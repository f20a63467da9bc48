"""A Wyoming intent service, as Home Assistant's Wyoming integration expects one."""

import asyncio
import json
import signal
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib import metadata
from itertools import islice, product
from pathlib import Path
from typing import cast
from urllib.parse import urlsplit

from ..bundle.reader import Bundle
from ..errors import InputError, extra
from ..prediction import Prediction

with extra("voice"):
    from wyoming.event import Event, async_read_event, async_write_event
    from wyoming.info import Attribution, Info, IntentModel, IntentProgram
    from wyoming.intent import Entity, Intent, IntentsStart, IntentsStop, NotRecognized
    from wyoming.ping import Ping, Pong

MESSAGE_BYTES = 65_536  # of each part of a message: its header, its data and its payload
TEXT_CHARACTERS = 1_000
SECONDS = 30.0  # for a client to send a message, and to take the answer
CLIENTS = 200  # past this many, the longest silent one is dropped
MOST_INTENTS = 32  # from one command


class Service:
    """It never writes a text anywhere but to the client that sent it."""

    def __init__(
        self, parse: Callable[[str], list[Prediction]], bundle: Bundle, languages: list[str]
    ) -> None:
        self._parse, self._clients = parse, dict[asyncio.StreamWriter, None]()
        credit, version = Attribution("wordmote", ""), None
        with suppress(metadata.PackageNotFoundError):
            version = metadata.version("wordmote")
        name = Path(bundle.name).stem
        model = IntentModel(name, credit, True, name, bundle.manifest.id, languages)
        program = IntentProgram("wordmote", credit, True, "Offline intents", version, [model])
        self._info = Info(intent=[program])

    async def listen(self, uri: str) -> asyncio.Server:
        try:
            parts = urlsplit(uri)
            if parts.scheme != "tcp" or not parts.hostname or parts.port is None:
                raise ValueError
        except ValueError:
            raise InputError(f'"{uri}" is not an address like tcp://127.0.0.1:10500.') from None
        try:
            return await asyncio.start_server(
                self._talk, parts.hostname, parts.port, limit=MESSAGE_BYTES
            )
        except (OSError, UnicodeError) as error:
            raise InputError(f"Can't listen on {uri}: {error}") from None

    async def run(self, uri: str, ready: Callable[[str], None]) -> None:
        """Until SIGTERM. `ready` is told the address."""
        server, stopped = await self.listen(uri), asyncio.Event()
        with suppress(NotImplementedError):  # as on Windows
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stopped.set)
        host, port = server.sockets[0].getsockname()[:2]
        ready(f"tcp://{f'[{host}]' if ':' in host else host}:{port}")
        try:
            await stopped.wait()
        finally:
            server.close()
            for client in self._clients:
                client.transport.abort()
            await asyncio.sleep(0.01)  # so that their tasks end by themselves

    def answer(self, event: Event) -> list[Event]:
        if event.type == "describe":
            return [self._info.event()]
        if event.type == "ping":
            return [Pong(Ping.from_event(event).text).event()]
        if event.type not in ("transcript", "recognize"):
            return []
        text = event.data.get("text")
        is_usable = isinstance(text, str) and len(text) <= TEXT_CHARACTERS
        commands = self._parse(cast(str, text)) if is_usable else []
        intents = [intent.event() for command in commands for intent in _intents(command)]
        if len(intents) > 1:
            return [IntentsStart().event(), *intents, IntentsStop().event()]
        return intents or [NotRecognized().event()]

    async def _talk(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if len(self._clients) >= CLIENTS:
            (idlest := next(iter(self._clients))).transport.abort()
            del self._clients[idlest]
        limited = cast(asyncio.StreamReader, _Limited(reader))
        try:
            while not writer.is_closing():
                self._clients.pop(writer, None)
                self._clients[writer] = None
                async with asyncio.timeout(SECONDS):
                    if (event := await async_read_event(limited)) is None:
                        break
                    for answer in self.answer(event):
                        await async_write_event(answer, writer)
                await asyncio.sleep(0)  # a client that never pauses must not shut the others out
            async with asyncio.timeout(SECONDS):
                writer.close()
                await writer.wait_closed()
        # The package trusts a message's shape, so a malformed one can raise any of these.
        except (OSError, EOFError, ValueError, TypeError, KeyError, AttributeError, RecursionError):
            pass
        finally:
            self._clients.pop(writer, None)
            writer.transport.abort()


class _Limited:
    """A stream that refuses to read as much as a header may claim."""

    def __init__(self, reader: asyncio.StreamReader) -> None:
        self._reader, self.readline = reader, reader.readline

    async def readexactly(self, count: int) -> bytes:
        if type(count) is not int or count > MESSAGE_BYTES:
            raise ValueError
        return await self._reader.readexactly(count)


def _intents(command: Prediction) -> Iterator[Intent]:
    """Home Assistant takes one value a slot, so "kitchen and hall" gives an intent for each."""
    values: dict[str, dict[str, Entity]] = {}
    for name, value, *_ in command.entities:
        value = json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
        values.setdefault(name, {})[repr(value)] = Entity(name, value)
    for label in command.labels:
        for entities in islice(product(*(x.values() for x in values.values())), MOST_INTENTS):
            yield Intent(label, list(entities))
