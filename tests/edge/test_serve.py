"""`wordmote serve` as a process on a port of its own, with the wyoming package's client."""

import asyncio
import json
import socket
import subprocess
import sys

import pytest
from wyoming.asr import Transcript
from wyoming.client import AsyncTcpClient
from wyoming.info import Describe, Info
from wyoming.intent import Intent

import wordmote
from wordmote.cli import main
from wordmote.commands import server

ROWS = {
    "HassTurnOn": "turn on the [kitchen](area) light|[hall](area) lights on|lights on"
    "|switch on the [study](area) lights|switch the [hall](area) light on",
    "HassTurnOff": "turn off the [kitchen](area) light|[study](area) lights off|lights off"
    "|switch off the [hall](area) lights|switch the [kitchen](area) light off",
    "Lock": "lock the door|lock up|bolt the front door|lock all the doors",
}
PROGRAM = "import sys, wordmote.cli; sys.exit(wordmote.cli.main())"


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    rows = [(text, label) for label in ROWS for text in ROWS[label].split("|")]
    wordmote.learn(*zip(*rows, strict=True)).save(
        path := tmp_path_factory.mktemp("b") / "home.mote"
    )
    return str(path)


@pytest.fixture(scope="module")
def port(bundle):
    """Afterwards: whatever the clients did, it has written nothing more, and it stops cleanly."""
    command = [sys.executable, "-c", PROGRAM, "serve", "--bundle", bundle]
    command += ["--uri", "tcp://127.0.0.1:0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            port = int(process.stderr.readline().rpartition(b":")[2])
            yield port
            with socket.create_connection(("127.0.0.1", port)):
                ask(port, Describe())
                process.terminate()
                assert (*process.communicate(timeout=20), process.returncode) == (b"", b"", 0)
        finally:
            process.kill()


async def answers(port, message):
    async with asyncio.timeout(30), AsyncTcpClient("127.0.0.1", port) as client:
        await client.write_event(message.event())
        events = [await client.read_event()]
        while events[0].type == "intents-start" and events[-1].type != "intents-stop":
            events.append(await client.read_event())
        return events


def ask(port, message):
    return asyncio.run(answers(port, message))


def intents(events):
    found = (Intent.from_event(event) for event in events if event.type == "intent")
    return [(intent.name, {x.name: x.value for x in intent.entities}) for intent in found]


def test_it_describes_an_installed_intent_program(port):
    (program,) = Info.from_event(ask(port, Describe())[0]).intent
    assert program.installed
    assert [(model.installed, model.languages) for model in program.models] == [(True, ["en"])]


def test_it_answers_with_one_intent_several_or_none(port):
    events = ask(port, Transcript("Turn on the hall light.", language="en"))
    assert (len(events), intents(events)) == (1, [("HassTurnOn", {"area": "hall"})])
    events = ask(port, Transcript("turn off the kitchen and hall lights and lock the door"))
    assert (events[0].type, events[-1].type) == ("intents-start", "intents-stop")
    off = [("HassTurnOff", {"area": area}) for area in ("kitchen", "hall")]
    assert intents(events) == [*off, ("Lock", {})]
    for text in "don't lock the door", "", "lights on " * 200, None, 7:
        assert [event.type for event in ask(port, Transcript(text))] == ["not-recognized"]


@pytest.mark.parametrize(
    "message",
    [
        b"\xff\x00 a secret\n",
        b"[]\n",
        b"{}\n",
        b"[" * 50_000 + b"\n",
        b"a" * 200_000,
        b'{"type": "transcript", "data": "a secret"}\n',
        b'{"type": "transcript", "data_length": "many"}\n',
        b'{"type": "transcript", "data_length": 1000000000000}\n',
        b'{"type": "audio-chunk", "payload_length": 70000}\n',
    ],
    ids=lambda message: message[:50],
)
def test_a_bad_or_huge_message_ends_only_its_own_connection(port, message):
    with socket.create_connection(("127.0.0.1", port), timeout=10) as client:
        try:
            client.sendall(message)
            assert client.recv(100) == b""
        except ConnectionError:
            pass
    assert intents(ask(port, Transcript("lock the door"))) == [("Lock", {})]


def test_a_lone_surrogate_in_a_value_is_answered(port):
    event = {"type": "transcript", "data": {"text": "turn on the den\ud800x light"}}
    with socket.create_connection(("127.0.0.1", port), timeout=10) as client:
        client.sendall(json.dumps(event).encode() + b"\n")
        assert json.loads(client.makefile("rb").readline())["type"] in ("intent", "not-recognized")


def test_stalled_clients_do_not_hold_up_concurrent_ones(port):
    async def run():
        stalled = [await asyncio.open_connection("127.0.0.1", port) for _ in range(server.CLIENTS)]
        for _, writer in stalled:
            writer.write(b'{"type": "transcript", "data_length": 50}\n{"te')
        areas = ["kitchen", "hall", "study"] * 10
        found = await asyncio.gather(*(answers(port, Transcript(f"{x} lights on")) for x in areas))
        assert list(map(intents, found)) == [[("HassTurnOn", {"area": x})] for x in areas]
        for _, writer in stalled:
            writer.close()

    asyncio.run(run())


def test_a_silent_client_is_dropped(bundle, monkeypatch):
    async def run():
        home = wordmote.load(bundle)
        listener = await server.Service(home.parse, home.bundle, ["en"]).listen("tcp://127.0.0.1:0")
        async with listener, asyncio.timeout(10):
            reader, writer = await asyncio.open_connection(*listener.sockets[0].getsockname())
            assert await reader.read() == b""
            writer.close()

    monkeypatch.setattr(server, "SECONDS", 0.05)
    asyncio.run(run())


def test_it_listens_on_this_machine_alone_unless_told(bundle, monkeypatch):
    asked = []

    async def run(self, uri, ready):
        asked.append(uri)

    monkeypatch.setattr(server.Service, "run", run)
    assert main(["serve", "--bundle", bundle]) == 0
    assert asked == ["tcp://127.0.0.1:10500"]


def test_a_bad_or_taken_address_is_named(bundle, port, capsys):
    for uri, message in ("10500", "not an address"), (f"tcp://127.0.0.1:{port}", "Can't listen"):
        assert main(["serve", "--bundle", bundle, "--uri", uri]) == 1
        assert message in capsys.readouterr().err
