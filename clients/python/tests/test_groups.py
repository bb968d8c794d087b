"""Members of groups."""

from __future__ import annotations

import subprocess
import threading

from sluice import Event, Gap, Reason

from .proxy import Proxy
from .rig import HANG, SLUICE, BusTest, in_thread, new_directory, next_event, shared_hub, until


class GroupsTest(BusTest):
    def setUp(self) -> None:
        super().setUp()
        self.seen: list[tuple[int, int]] = []

    def record(self, event: Event) -> None:
        self.seen.append((event.data["n"], event.attempt))

    def test_members_share_the_events_and_each_is_handled_once(self) -> None:
        members = [self.connect(scheme).join(self.tag, self.tag, max_in_flight=4) for scheme in ("unix", "tls")]
        bus = self.connect()
        for n in range(200):
            bus.publish(self.tag, {"n": n, "blob": bytes(100_000 if n % 50 == 0 else 0)})
        for member in members:
            self.assertTrue(member.handle_next(self.record, timeout=HANG))
        workers = [in_thread(lambda: members[0].run(self.record)), in_thread(lambda: members[1].run(self.record))]
        until(lambda: len(self.seen) >= 200)
        for member, worker in zip(members, workers):
            member.close()
            worker.result(HANG)
        self.assertEqual(sorted(self.seen), [(n, 1) for n in range(200)])

    def test_an_event_that_keeps_failing_becomes_a_dead_letter(self) -> None:
        bus = self.connect()
        letters = bus.subscribe(f"$sluice/dead/{self.tag}/*")
        member = bus.join(self.tag, self.tag, backoff=0.001)

        def fail(event: Event) -> None:
            self.record(event)
            raise KeyError("é" * 1000)

        bus.publish(self.tag, {"n": 7})
        with self.assertLogs("sluice", "ERROR"):
            for _ in range(5):
                member.handle_next(fail, timeout=HANG)
        letter = next_event(letters)
        self.assertEqual((self.seen, letter.data), ([(7, attempt) for attempt in range(1, 6)], {"n": 7}))
        self.assertIn("KeyError('éé", letter.headers["sluice-error"])

    def test_closing_waits_for_the_running_handler_and_costs_the_rest_no_try(self) -> None:
        bus = self.connect()
        member = bus.join(self.tag, self.tag)
        results = self.connect().subscribe(f"{self.tag}/done")
        for n in range(3):
            bus.publish(self.tag, {"n": n})
        started = threading.Event()

        def slow(event: Event) -> None:
            started.set()
            until(lambda: member._membership.ended)
            bus.publish(f"{self.tag}/done", event.payload)

        worker = in_thread(lambda: member.run(slow))
        self.assertTrue(started.wait(HANG))
        bus.close()
        worker.result(HANG)
        self.assertEqual(next_event(results).data, {"n": 0})
        successor = self.connect().join(self.tag, self.tag)
        for _ in range(2):
            successor.handle_next(self.record, timeout=HANG)
        self.assertEqual(sorted(self.seen), [(1, 1), (2, 1)])

    def test_after_a_cut_the_member_rejoins_and_gets_its_event_again(self) -> None:
        proxy = Proxy(shared_hub()["tcp"])
        self.addCleanup(proxy.close)
        member = self.connect(proxy.address).join(self.tag, self.tag, ordered=True, backoff=0.001)
        bus = self.connect()
        for n in range(2):
            bus.publish(self.tag, {"n": n})
        member.handle_next(lambda _: proxy.cut(), timeout=HANG)
        for _ in range(2):
            member.handle_next(self.record, self.fail, timeout=HANG)
        self.assertEqual(self.seen, [(0, 2), (1, 1)])

    def test_a_member_that_differs_is_refused_and_deleting_the_group_ends_its_members(self) -> None:
        bus = self.connect()
        member = bus.join(self.tag, self.tag)
        with self.fails(Reason.DENIED):
            bus.join(self.tag, "other")
        self.assertRaises(ValueError, bus.join, self.tag, self.tag, backoff=0)
        self.assertRaises(ValueError, bus.join, self.tag, self.tag, max_in_flight=4097)
        subprocess.run([*SLUICE, "delete-group", shared_hub()["unix"], self.tag], check=True, capture_output=True)
        with self.fails(Reason.CLOSED, "deleted"):
            member.run(self.record)

    def test_a_group_outlives_a_hub_with_a_store_and_otherwise_there_is_a_gap(self) -> None:
        directory = new_directory()
        address = f"unix:{directory}/bus"
        hub = self.start_hub(f"{address}?store={directory}/store")
        bus = self.connect(address)
        member = bus.join(self.tag, self.tag)
        bus.publish(self.tag, {"n": 1}).wait()
        until(lambda: member._membership.queue)
        hub.kill()
        hub = self.start_hub(f"{address}?store={directory}/store")
        member.handle_next(self.record, self.fail, timeout=HANG)
        self.assertEqual([n for n, _ in self.seen], [1])

        hub.kill()
        self.start_hub(address)
        gaps: list[Gap] = []
        member.handle_next(self.fail, gaps.append, timeout=HANG)
        self.assertEqual(gaps, [Gap("hub_restarted", None)])
