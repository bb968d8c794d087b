"""Publishing and subscribing on a healthy hub."""

from __future__ import annotations

import getpass
import json
import random
import subprocess
import threading
from datetime import datetime, timedelta, timezone

from sluice import Gap, Reason, Sender

from .rig import HANG, SLUICE, BusTest, in_thread, next_event, shared_hub, until


class EventsTest(BusTest):
    def test_an_event_arrives_whole_on_each_scheme_with_its_verified_sender(self) -> None:
        data = {"text": "café", "bytes": b"\xff", 7: [None, -0.5], "at": datetime(2026, 1, 2, tzinfo=timezone.utc)}
        senders = {"unix": ("os_user", getpass.getuser()), "tcp": ("none", ""), "tls": ("certificate", "web1")}
        for scheme, (proof, identity) in senders.items():
            with self.subTest(scheme):
                bus = self.connect(scheme, "name=tester")
                inbox = bus.subscribe("other", f"{self.tag}/*")
                bus.publish(f"{self.tag}/é", data, {"trace": "é1", "empty": ""}).wait()
                event = next_event(inbox)
                self.assertEqual((event.tag, event.data), (f"{self.tag}/é", data))
                self.assertEqual(event.headers, {"trace": "é1", "empty": ""})
                self.assertEqual(event.sender, Sender(proof, identity, "tester"))
                self.assertLess(abs((datetime.now(timezone.utc) - event.time).total_seconds()), HANG)

    def test_java_reads_what_python_wrote_from_the_cursor_that_python_gave(self) -> None:
        bus = self.connect()
        inbox = bus.subscribe(self.tag)
        bus.publish(self.tag, {"n": 1})
        bus.publish(self.tag, {"n": 2, "big": 2**64 - 1}, {"trace": "t"})
        first, second = next_event(inbox), next_event(inbox)
        tail = [*SLUICE, "tail", shared_hub()["unix"], self.tag, "--from", first.cursor, "--count", "1"]
        line = json.loads(subprocess.run(tail, capture_output=True, check=True, timeout=HANG).stdout)
        self.assertEqual((line["data"], line["headers"], line["cursor"]), (second.data, {"trace": "t"}, second.cursor))

    def test_one_thread_sends_any_size_to_its_own_bus_through_a_small_buffer(self) -> None:
        for scheme in "unix", "tls":
            bus = self.connect(scheme, "sndbuf=8KiB&window=16KiB" if scheme == "unix" else "window=16KiB")
            with self.subTest(scheme), bus.subscribe(self.tag) as inbox:
                blobs = [random.Random(size).randbytes(size) for size in (29_000, 65_535, 350_000, 3 << 20)]
                for blob in blobs + [b""] * 2000:
                    bus.publish(self.tag, {"blob": blob})
                bus.flush()
                self.assertTrue([next_event(inbox).data["blob"] for _ in range(2004)] == blobs + [b""] * 2000)

    def test_threads_share_a_small_queue_and_each_keeps_its_order(self) -> None:
        bus = self.connect(settings="queueSize=4KiB")
        inbox = bus.subscribe(self.tag)

        def publish() -> None:
            for n in range(300):
                bus.publish(self.tag, {"thread": threading.current_thread().name, "n": n})

        publishers = [in_thread(publish) for _ in range(4)]
        seen: dict[str, list[int]] = {}
        for _ in range(1200):
            data = next_event(inbox).data
            seen.setdefault(data["thread"], []).append(data["n"])
        self.assertEqual(list(seen.values()), [list(range(300))] * 4)
        self.assertEqual([publisher.exception(HANG) for publisher in publishers], [None] * 4)

    def test_a_subscription_starts_at_the_present_the_oldest_event_or_a_cursor(self) -> None:
        bus = self.connect()
        for n in 1, 2:
            bus.publish(self.tag, {"n": n}).wait()
        present, oldest = bus.subscribe(self.tag), bus.subscribe(self.tag, from_start=True)
        bus.publish(self.tag, {"n": 3})
        self.assertEqual(next_event(oldest).data, {"n": 1})
        self.assertEqual(next_event(bus.subscribe(self.tag, after=oldest.cursor)).data, {"n": 2})
        self.assertEqual(next_event(present).data, {"n": 3})
        self.assertIsNone(present.poll(0))

    def test_a_subscription_starts_at_a_time_unless_it_has_a_cursor(self) -> None:
        bus = self.connect()
        inbox = bus.subscribe(self.tag)
        start = inbox.cursor
        bus.publish(self.tag, {"n": 1})
        later = next_event(inbox).time + timedelta(milliseconds=1)
        until(lambda: datetime.now(timezone.utc) > later)
        bus.publish(self.tag, {"n": 2})
        second = next_event(inbox).time.astimezone(timezone(timedelta(hours=9)))
        self.assertEqual(next_event(bus.subscribe(self.tag, since=second)).data, {"n": 2})
        self.assertEqual(next_event(bus.subscribe(self.tag, since=second, after=start)).data, {"n": 1})
        self.assertRaisesRegex(ValueError, "time zone", bus.subscribe, self.tag, since=datetime(2026, 1, 2))

    def test_another_hubs_cursor_gives_a_gap(self) -> None:
        inbox = self.connect().subscribe(self.tag, after="1-0000000000000001-0")
        self.assertEqual(inbox.poll(HANG), Gap("other_hub", None))

    def test_the_cursor_moves_past_events_that_do_not_match(self) -> None:
        bus = self.connect()
        inbox = bus.subscribe(self.tag)
        before = inbox.cursor
        bus.publish("other", {"blob": bytes(2 << 20)}).wait()
        until(lambda: inbox.cursor != before)

    def test_an_event_over_the_cap_is_refused_and_the_bus_goes_on(self) -> None:
        bus = self.connect()
        with self.fails(Reason.TOO_LARGE, "8388608.*maxEventSize"):
            bus.publish(self.tag, {"blob": bytes(8 << 20)})
        bus.publish(self.tag, {}).wait()

    def test_a_malformed_payload_fails_that_event_alone(self) -> None:
        bus = self.connect()
        inbox = bus.subscribe(self.tag)
        payloads = b"\x81", b"\x80\x00", b"\x81\x90\x00", b"\x81\xa1\xff\x00", b"\x81\x00" + b"\x91" * 5000 + b"\x00"
        for payload in *payloads, b"\x80":
            bus.publish(self.tag, payload)
        for payload in payloads:
            event = next_event(inbox)
            self.assertEqual(event.payload, payload)
            with self.fails(Reason.MALFORMED):
                event.data
        self.assertEqual(next_event(inbox).data, {})

    def test_what_the_hub_would_close_the_connection_over_is_refused_here(self) -> None:
        bus = self.connect()
        for tag in "", "a\nb", "é" * 513, "\ud800":
            self.assertRaises(ValueError, bus.publish, tag, {})
            self.assertRaises(ValueError, bus.subscribe, tag)
        many = {f"h{n}": "" for n in range(33)}
        for headers in {"VIA": "x"}, {"sluice-error": "x"}, {"a b": "x"}, {"a": "\0"}, {"a": "x" * 4096}, many:
            self.assertRaises(ValueError, bus.publish, self.tag, {}, headers)
        self.assertRaises(ValueError, bus.publish, self.tag, b"text")
        self.assertRaises(TypeError, bus.publish, self.tag, [1])
        self.assertRaises(ValueError, bus.subscribe)
        self.assertRaises(ValueError, bus.subscribe, *["x" * 1000] * 16)
        self.assertRaises(ValueError, bus.subscribe, self.tag, after="7")
        self.assertRaises(ValueError, bus.subscribe, self.tag, hold=-1)
        inboxes = [bus.subscribe(self.tag) for _ in range(8)]
        with self.fails(Reason.LIMIT, "maxSubscriptions"):
            bus.subscribe(self.tag)
        bus.publish(self.tag, {}, {"a": "x" * 4095})
        self.assertEqual({next_event(inbox).tag for inbox in inboxes}, {self.tag})

    def test_closing_flushes_wakes_readers_and_leaves_no_thread(self) -> None:
        inbox = self.connect().subscribe(self.tag)
        threads = set(threading.enumerate())
        bus = self.connect()
        links = set(threading.enumerate()) - threads
        idle = bus.subscribe("never")
        reader = in_thread(lambda: list(idle))
        bus.publish(self.tag, {"blob": bytes(1 << 20)})
        bus.close()
        bus.close()
        self.assertEqual((next_event(inbox).tag, reader.result(HANG)), (self.tag, []))
        until(lambda: not any(link.is_alive() for link in links))
        with self.fails(Reason.CLOSED):
            bus.publish(self.tag, {})
        with self.fails(Reason.CLOSED):
            bus.subscribe(self.tag)
