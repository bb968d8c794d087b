"""The code of docs/python.md."""

from __future__ import annotations

import contextlib
import io
from pathlib import Path
from typing import Callable

import sluice

from .rig import HANG, PATIENT, BusTest, in_thread, new_directory, next_event, shared_hub, until


def first_event(address: str) -> None:
    with sluice.connect(address) as bus:
        inbox = bus.subscribe("job/*/run")
        bus.publish("job/42/run", {"id": 42}).wait()
        event = inbox.poll(timeout=5)
        if isinstance(event, sluice.Event):
            print(event.tag, event.data)


def record(bus: sluice.Bus, cursor_file: Path, save: Callable[[sluice.Event], None]) -> None:
    cursor = cursor_file.read_text() if cursor_file.exists() else None
    with bus.subscribe("audit/*", after=cursor, from_start=True, hold=3600) as inbox:
        for item in inbox:
            if isinstance(item, sluice.Gap):
                print("lost", item.lost, "events:", item.cause)
            else:
                save(item)
                draft = cursor_file.with_suffix(".new")
                draft.write_text(item.cursor)
                draft.replace(cursor_file)


def work(bus: sluice.Bus) -> None:
    def square(job: sluice.Event) -> None:
        bus.publish("square/done", {"result": job.data["n"] ** 2}).wait()

    with bus.join("squarers", "square/run", from_start=True) as member:
        member.run(square)


class ManualTest(BusTest):
    def test_the_first_event(self) -> None:
        with contextlib.redirect_stdout(io.StringIO()) as out:
            first_event(f"{shared_hub()['unix']}?{PATIENT}")
        self.assertEqual(out.getvalue(), "job/42/run {'id': 42}\n")

    def test_the_recorder_goes_on_where_it_stopped(self) -> None:
        cursor_file = new_directory() / "cursor"
        saved: list[sluice.Event] = []
        for n in range(2):
            with self.connect() as bus:
                bus.publish("audit/login", {"n": n})
                recorder = in_thread(lambda: record(bus, cursor_file, saved.append))
                until(lambda: len(saved) > n)
            recorder.result(HANG)
        self.assertEqual([event.data for event in saved], [{"n": 0}, {"n": 1}])

    def test_the_worker(self) -> None:
        with self.connect() as bus:
            results = bus.subscribe("square/done")
            bus.publish("square/run", {"n": 7})
            worker = in_thread(lambda: work(bus))
            self.assertEqual(next_event(results).data, {"result": 49})
        worker.result(HANG)
