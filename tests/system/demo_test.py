"""Checks that `./dev demo` builds the plugins that the demo loads, and no others. VOXFLOW_DEMO_PLUGINS lists them."""

import os
import re
import subprocess
import tempfile
import unittest


class DemoTest(unittest.TestCase):
    def test_it_loads_just_the_plugins_that_are_built_for_it(self) -> None:
        folder = self.enterContext(tempfile.TemporaryDirectory())
        command = [os.environ["VOXFLOW"], "run", "demo", "--set", "size=96"]
        environment = os.environ | {"LD_DEBUG": "files"}
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=True)
        loaded = re.findall(r"calling init: .*/lib/voxflow/(\w+)\.so", done.stderr)
        self.assertEqual(set(loaded), set(os.environ["VOXFLOW_DEMO_PLUGINS"].split()))
        self.assertNotIn("libvoxflow_vdb", done.stderr)


if __name__ == "__main__":
    unittest.main()
