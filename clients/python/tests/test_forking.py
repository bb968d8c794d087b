"""A forked child and its parent's bus. Each case runs in a process of its own, which has no threads of other tests."""

from __future__ import annotations

import json
import os
import signal
import subprocess
import sys

import sluice

from .rig import HANG, PACKAGE, PATIENT, SLUICE, BusTest, in_thread, next_event, shared_hub, tls_files, until


def fork_under_load(address: str, tag: str) -> None:
    with sluice.connect(address) as bus, bus.subscribe(tag) as inbox:
        sockets = [link.hub for link in bus._links]
        publisher = in_thread(lambda: [bus.publish(tag, {"n": n}) for n in range(3000)])
        for n in range(3000):
            assert next_event(inbox).data == {"n": n}
            if n % 1000 == 0:
                if os.fork() == 0:
                    return act_as_child(bus, address, tag)  # It leaves the `with` and exits in the ordinary way.
                assert os.wait()[1] == 0
        publisher.result(HANG)
        assert all(link.hub is welcome for link, welcome in zip(bus._links, sockets)), "the parent had to reconnect"


def act_as_child(inherited: sluice.Bus, address: str, tag: str) -> None:
    try:
        inherited.publish(tag, {"n": "from the child"})
    except sluice.SluiceError as error:
        with sluice.connect(address) as own:
            own.publish(f"{tag}/child", {"error": str(error)})


def die_before_the_child(address: str) -> None:
    sluice.connect(address)
    read, write = os.pipe()
    if os.fork() == 0:
        os.write(write, b"!")
        sys.stdin.read()
        os._exit(0)
    os.read(read, 1)
    os.kill(os.getpid(), signal.SIGKILL)


def python(function: str, *arguments: str) -> list[str]:
    return [sys.executable, "-c", f"import sys, {__name__} as test; test.{function}(*sys.argv[1:])", *arguments]


class ForkingTest(BusTest):
    def test_a_child_cannot_disturb_its_parent_and_can_connect_anew(self) -> None:
        children = self.connect().subscribe(f"{self.tag}/child")
        address = f"{shared_hub()['tls']}?{PATIENT}&{tls_files('web1')}"
        subprocess.run(python("fork_under_load", address, self.tag), cwd=PACKAGE, check=True, timeout=HANG)
        for _ in range(3):
            self.assertIn("connect anew after a fork", next_event(children).data["error"])

    def test_a_child_does_not_hide_its_parents_death(self) -> None:
        address = shared_hub()["unix"]
        command = python("die_before_the_child", f"{address}?{PATIENT}&name={self.tag}")

        def disconnects() -> int:
            status = subprocess.run([*SLUICE, "status", address, "--json"], capture_output=True, check=True).stdout
            return sum(self.tag in entry["client"] for entry in json.loads(status)["disconnects"])

        with subprocess.Popen(command, cwd=PACKAGE, stdin=subprocess.PIPE) as parent:
            self.assertEqual(parent.wait(HANG), -signal.SIGKILL)
            until(lambda: disconnects() == 2)  # The child lives on until its input is closed.
