"""Cuts, silence, and hubs that stop."""

from __future__ import annotations

import os
import random
import signal

from sluice import Gap, Reason

from .proxy import Proxy
from .rig import HANG, BusTest, Hub, in_thread, new_directory, next_event, shared_hub, until


def suspend(hub: Hub) -> None:
    hub.process.send_signal(signal.SIGSTOP)
    os.waitpid(hub.process.pid, os.WUNTRACED)


class ReconnectingTest(BusTest):
    def proxy(self, scheme: str, most_bytes: int = 1 << 60) -> Proxy:
        proxy = Proxy(shared_hub()[scheme], most_bytes)
        self.addCleanup(proxy.close)
        return proxy

    def test_cuts_at_random_bytes_lose_nothing_and_repeat_nothing(self) -> None:
        proxy = self.proxy("tcp", most_bytes=600_000)
        bus = self.connect(proxy.address, "lazy=true&window=64KiB&queueSize=64KiB")
        inbox = bus.subscribe(self.tag)
        sizes = random.Random(2).choices([0, 900, 70_000], [50, 48, 2], k=1500)
        publisher = in_thread(lambda: [bus.publish(self.tag, {n: bytes(size)}) for n, size in enumerate(sizes)])
        for n, size in enumerate(sizes):
            self.assertEqual(next_event(inbox).data, {n: bytes(size)})
        publisher.result(HANG)
        bus.flush()
        self.assertGreater(proxy.connections, 10)

    def test_silence_is_a_cut(self) -> None:
        proxy = self.proxy("tcp")
        bus = self.connect(proxy.address, "peerTimeout=300ms")
        inbox = bus.subscribe(self.tag)
        proxy.silence()
        bus.publish(self.tag, {"n": 1}).wait()
        self.assertEqual(next_event(inbox).data, {"n": 1})

    def test_a_killed_hub_costs_a_gap_and_unknown_outcomes_but_no_repeats(self) -> None:
        address = f"unix:{new_directory()}/bus"
        hub = self.start_hub(address)
        bus = self.connect(address)
        hurried = self.connect(address, "queueSize=1KiB&publishTimeout=50ms&closeTimeout=50ms")
        inbox = bus.subscribe(self.tag)
        suspend(hub)
        doubtful = bus.publish(self.tag, {"n": 1})
        until(lambda: bus._publisher._doubtful)
        hurried.publish(self.tag, {"blob": bytes(2000)})
        with self.fails(Reason.QUEUE_FULL, "publishTimeout"):
            hurried.publish(self.tag, {})
        with self.fails(Reason.TIMEOUT, "suspended"):
            hurried.flush()
        until(lambda: hurried._publisher._doubtful)
        hub.kill()
        with self.fails(Reason.OUTCOME_UNKNOWN, "closed"):
            hurried.close()
        until(lambda: not any(link.hub for link in bus._links))
        self.assertFalse(bus.connected)
        queued = bus.publish(self.tag, {"n": 2})

        self.start_hub(address)
        queued.wait()
        with self.fails(Reason.OUTCOME_UNKNOWN, "restarted"):
            doubtful.wait()
        self.assertEqual(inbox.poll(HANG), Gap("hub_restarted", None))
        self.assertEqual(next_event(inbox).data, {"n": 2})

    def test_closing_without_a_hub_says_that_nothing_was_sent(self) -> None:
        bus = self.connect(f"unix:{new_directory()}", "lazy=true&closeTimeout=50ms")
        bus.publish(self.tag, {})
        with self.fails(Reason.TIMEOUT):
            bus.subscribe(self.tag, timeout=0.05)
        with self.fails(Reason.CLOSED, "not sent"):
            bus.close()

    def test_with_a_store_a_restart_is_only_a_cut(self) -> None:
        directory = new_directory()
        address = f"unix:{directory}/bus"
        hub = self.start_hub(f"{address}?store={directory}/store")
        bus = self.connect(address, "queueSize=16KiB&window=16KiB")
        inbox = bus.subscribe(self.tag)
        first = inbox.cursor
        publisher = in_thread(lambda: [bus.publish(self.tag, {"n": n}) for n in range(6000)])
        for n in range(6000):
            self.assertEqual(next_event(inbox).data, {"n": n})
            if n in (100, 3000):
                hub.kill() if n == 100 else hub.stop()
                hub = self.start_hub(f"{address}?store={directory}/store")
        for receipt in publisher.result(HANG):
            receipt.wait()
        bus.publish(self.tag, {"n": "last"})
        self.assertEqual(next_event(inbox).data, {"n": "last"})
        self.assertEqual(next_event(bus.subscribe(self.tag, after=first)).data, {"n": 0})
