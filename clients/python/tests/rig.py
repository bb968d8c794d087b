"""Real hubs in child processes, and the checks that several tests share."""

from __future__ import annotations

import atexit
import functools
import os
import shutil
import subprocess
import tempfile
import threading
import time
import unittest
import uuid
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Callable, TypeVar

import sluice

HANG = 60
PACKAGE = Path(__file__).resolve().parents[1]
# Maven names the command that it has just compiled, one word on each line.
SLUICE = os.environ.get("SLUICE_COMMAND", str(PACKAGE.parents[1] / "bin" / "sluice")).splitlines()
PATIENT = f"connectTimeout={HANG}s&publishTimeout={HANG}s&closeTimeout={HANG}s"

_Result = TypeVar("_Result")


def new_directory() -> Path:
    directory = tempfile.mkdtemp(prefix="sluice-")
    atexit.register(shutil.rmtree, directory, ignore_errors=True)
    return Path(directory)


class Hub:
    def __init__(self, *addresses: str, flags: tuple[str, ...] = ()) -> None:
        command = [*SLUICE, "hub", *addresses, *flags]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        atexit.register(self.kill)
        self.addresses: list[str] = []
        output = self.process.stdout
        assert output
        lines = []
        while len(self.addresses) < len(addresses):
            lines.append(output.readline())
            assert lines[-1], f"the hub did not start: {lines}"
            self.addresses += lines[-1].strip().split("listening on ")[1:]

        def discard() -> None:
            assert output
            with output:
                output.read()

        threading.Thread(target=discard, daemon=True).start()

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait(HANG)


@functools.cache
def certificates() -> Path:
    """An authority with a hub and a client, as docs/security.md makes them, and a client of no authority."""
    directory = new_directory()
    signed = "-CA ca.pem -CAkey ca.key -addext basicConstraints=critical,CA:FALSE"
    subjects = {"ca": "", "hub": f"{signed} -addext subjectAltName=IP:127.0.0.1", "web1": signed, "stranger": ""}
    for name, extra in subjects.items():
        command = f"openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -days 30 -subj /CN={name}"
        command += f" -keyout {name}.key -out {name}.pem {extra}"
        subprocess.run(command.split(), cwd=directory, check=True, capture_output=True)
    return directory


def tls_files(name: str, authority: str = "ca") -> str:
    directory = certificates()
    return f"cert={directory / name}.pem&key={directory / name}.key&ca={directory / authority}.pem"


@functools.cache
def shared_hub() -> dict[str, str]:
    """One hub for all the tests that do it no harm, by scheme."""
    settings = "maxEventSize=8MiB&maxSubscriptions=8&sndbuf=8KiB"
    hub = Hub(
        f"unix:{new_directory()}/bus?{settings}",
        f"tcp://127.0.0.1:0?{settings}",
        f"tls://127.0.0.1:0?{settings}&{tls_files('hub')}",
    )
    return {address.split(":")[0]: address for address in hub.addresses}


def in_thread(task: Callable[[], _Result]) -> Future[_Result]:
    future: Future[_Result] = Future()

    def run() -> None:
        try:
            future.set_result(task())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + HANG
    while not condition():
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.005)


def next_event(inbox: sluice.Inbox) -> sluice.Event:
    item = inbox.poll(HANG)
    assert isinstance(item, sluice.Event), f"{item} came in place of an event"
    return item


class BusTest(unittest.TestCase):
    def setUp(self) -> None:
        self.tag = uuid.uuid4().hex

    def connect(self, address: str = "unix", settings: str = "") -> sluice.Bus:
        """Takes an address, or a scheme of the shared hub."""
        if address == "tls":
            settings += "&" + tls_files("web1")
        given = dict(pair.split("=") for pair in f"{PATIENT}&{settings}".split("&") if pair)
        query = "&".join(f"{name}={value}" for name, value in given.items())
        bus = sluice.connect(f"{address if ':' in address else shared_hub()[address]}?{query}")

        def close() -> None:
            with suppress(sluice.SluiceError):
                bus.close()

        self.addCleanup(close)
        return bus

    def start_hub(self, address: str, *flags: str) -> Hub:
        hub = Hub(address, flags=flags)
        self.addCleanup(hub.kill)
        return hub

    @contextmanager
    def fails(self, reason: sluice.Reason, words: str = "") -> Iterator[None]:
        with self.assertRaisesRegex(sluice.SluiceError, words) as caught:
            yield
        self.assertEqual(caught.exception.reason, reason, caught.exception)
