"""Floods that are larger than the hub's log."""

from __future__ import annotations

import functools
import subprocess

from sluice import Event, Gap

from .rig import HANG, SLUICE, BusTest, Hub, in_thread, new_directory, next_event, shared_hub

EVENTS = 2000
PADDING = bytes(2000)


@functools.cache
def small_hub() -> str:
    return Hub(f"unix:{new_directory()}/bus?logSize=1MiB").addresses[0]


class FlowTest(BusTest):
    def flood(self) -> None:
        with self.connect(small_hub()) as bus:
            for n in range(EVENTS):
                bus.publish(self.tag, {"n": n, "padding": PADDING})

    def test_a_gap_stands_exactly_where_events_were_lost(self) -> None:
        inbox = self.connect(small_hub()).subscribe(self.tag, hold=0)
        stale = inbox.cursor
        self.flood()
        expected = lost = 0
        while expected < EVENTS:
            item = inbox.poll(HANG)
            if isinstance(item, Gap):
                assert item.cause == "overrun" and item.lost
                expected += item.lost
                lost += item.lost
            else:
                assert isinstance(item, Event)
                self.assertEqual(item.data["n"], expected)
                expected += 1
        self.assertEqual(expected, EVENTS)
        self.assertGreater(lost, EVENTS // 2)
        replay = self.connect(small_hub()).subscribe(self.tag, after=stale)
        self.assertEqual(replay.poll(HANG), Gap("cursor_too_old", None))

    def test_what_a_bridge_loses_is_a_gap_of_its_true_size_for_inboxes_and_groups(self) -> None:
        source, target = self.connect(), self.connect(small_hub())
        inbox, member = target.subscribe(f"*{self.tag}*"), target.join(self.tag, f"*{self.tag}*")
        source.publish(self.tag, {"blob": bytes(500_000)})  # The target takes at most a quarter of its log.
        source.publish(self.tag.ljust(1024, "x"), {})  # The prefix makes this tag too long.
        source.publish(self.tag, {"n": 1})
        command = ["bridge", shared_hub()["unix"], small_hub(), f"{self.tag}*", "--name", self.tag, "--prefix", "up/"]
        bridge = subprocess.Popen([*SLUICE, *command], stderr=subprocess.DEVNULL)
        self.addCleanup(bridge.wait)
        self.addCleanup(bridge.kill)

        gaps = [Gap("bridged", 1), Gap("bridged", None)]
        self.assertEqual([inbox.poll(HANG), inbox.poll(HANG)], gaps)
        self.assertEqual(next_event(inbox).data, {"n": 1})
        shared: list[Gap] = []
        for _ in range(3):
            member.handle_next(lambda _: None, shared.append, timeout=HANG)
        self.assertCountEqual(shared, gaps)

    def test_a_consumer_that_publishes_to_its_own_bus_under_a_flood_waits_out_no_hold(self) -> None:
        bus = self.connect(small_hub())
        jobs = bus.subscribe(self.tag, hold=3600)
        results = self.connect(small_hub()).subscribe(f"{self.tag}/done", hold=3600)
        flood = in_thread(self.flood)
        collected = in_thread(lambda: [next_event(results).data["n"] for _ in range(EVENTS)])
        for n in range(EVENTS):
            receipt = bus.publish(f"{self.tag}/done", next_event(jobs).payload)
            if n % 10 == 0:
                receipt.wait()
        flood.result(HANG)
        self.assertEqual(collected.result(HANG), list(range(EVENTS)))

    def test_a_consumer_advances_while_another_thread_floods_through_the_same_bus(self) -> None:
        bus = self.connect(small_hub())
        jobs = bus.subscribe(self.tag, hold=3600)
        flood = in_thread(lambda: [bus.publish(self.tag, {"n": n, "padding": PADDING}) for n in range(EVENTS)])
        for n in range(EVENTS):
            job = next_event(jobs)
            self.assertEqual(job.data["n"], n)
            bus.publish(f"{self.tag}/done", job.payload)
        flood.result(HANG)
        bus.flush()
