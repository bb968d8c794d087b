"""The Salt returner. Set SALT_PYTHON to the Python of an installed Salt, and Salt itself runs it too."""

from __future__ import annotations

import json
import os
import subprocess
import types
import unittest
from datetime import datetime, timezone
from unittest import mock

from sluice import Reason
from sluice.salt.returners import sluice_return

from .rig import HANG, PACKAGE, PATIENT, BusTest, new_directory, next_event, shared_hub


class ReturnerTest(BusTest):
    def give(self, value: object) -> None:
        with mock.patch.dict(sluice_return.__opts__, {"sluice.address": f"{shared_hub()['unix']}?{PATIENT}"}):
            sluice_return.returner({"jid": self.tag, "id": "web01.example", "return": value})

    def test_a_return_arrives_under_salts_tag_whatever_it_holds(self) -> None:
        inbox = self.connect().subscribe(f"salt/job/{self.tag}/ret/web01.example")
        self.give(["x" * 5_000_000, {1}, 2**64, datetime(2026, 1, 2), "\udcff", types.MappingProxyType({"a": 1})])
        large, *others = next_event(inbox).data["return"]
        self.assertEqual(len(large), 5_000_000)
        self.assertEqual(others, [[1], str(2**64), datetime(2026, 1, 2, tzinfo=timezone.utc), "\\udcff", {"a": 1}])

    def test_a_return_that_the_hub_does_not_take_raises(self) -> None:
        with self.fails(Reason.TOO_LARGE, "maxEventSize"):
            self.give("x" * 9_000_000)
        self.assertRaisesRegex(ValueError, "sluice.address", sluice_return.returner, {})

    @unittest.skipUnless("SALT_PYTHON" in os.environ, "SALT_PYTHON is not set")
    def test_real_salt_returns_a_large_result(self) -> None:
        root = new_directory()
        config = {
            "root_dir": str(root),
            "id": self.tag,
            "file_client": "local",
            "enable_fqdns_grains": False,
            "returner_dirs": [str(PACKAGE / "sluice" / "salt" / "returners")],
            "sluice.address": f"{shared_hub()['unix']}?{PATIENT}&sndbuf=8KiB",
        }
        (root / "minion").write_text(json.dumps(config))
        (root / "large").write_text("x" * 5_000_000)
        inbox = self.connect().subscribe(f"salt/job/*/ret/{self.tag}")
        salt_call = [os.environ["SALT_PYTHON"], "-c", "import salt.scripts; salt.scripts.salt_call()", "-c", str(root)]
        job = ["--return", "sluice", "file.read", str(root / "large")]
        subprocess.run(salt_call + job, cwd=PACKAGE, check=True, timeout=3 * HANG, stdout=subprocess.DEVNULL)
        self.assertEqual(len(next_event(inbox).data["return"]), 5_000_000)
