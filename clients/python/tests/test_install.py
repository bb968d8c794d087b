"""Installing with pip, from a copy of the checkout and without a network."""

from __future__ import annotations

import importlib.metadata
import importlib.util
import shutil
import subprocess
import sys
import unittest

from .rig import PACKAGE, new_directory


@unittest.skipUnless(all(map(importlib.util.find_spec, ["setuptools", "wheel", "pip"])), "pip cannot build here")
class InstallTest(unittest.TestCase):
    def test_pip_installs_the_package_its_types_and_salts_entry_point(self) -> None:
        source, target = shutil.copytree(PACKAGE, new_directory() / "source"), new_directory()
        pip = [sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--no-build-isolation"]
        subprocess.run([*pip, "--target", str(target), str(source)], check=True, capture_output=True)

        for name in "sluice/py.typed", "sluice/_bus.py", "sluice/salt/returners/sluice_return.py":
            self.assertTrue((target / name).exists(), name)
        self.assertFalse((target / "tests").exists())
        (installed,) = importlib.metadata.distributions(path=[str(target)])
        points = [(point.group, point.value) for point in installed.entry_points]
        self.assertEqual(points, [("salt.loader", "sluice.salt")])
