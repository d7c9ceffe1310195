"""Runs user_script.py in the Python that the package of VOXFLOW_BUILD is built for."""

import os
import re
import unittest
from pathlib import Path

from release_2_support import HERE, RunnerCase


class ScriptTest(RunnerCase):
    def test_the_script_runs(self) -> None:
        build = Path(os.environ["VOXFLOW_BUILD"]).absolute()
        cache = (build / "CMakeCache.txt").read_text()
        python = re.search(r"^VOXFLOW_PYTHON:\w+=(.+)$", cache, re.MULTILINE)
        if python is None or not any((build / "python/voxflow").glob("*.so")):
            self.skipTest("the Python package is not built")
        if re.search(r"^CMAKE_CXX_FLAGS:.*-fsanitize", cache, re.MULTILINE):
            self.skipTest("Python cannot load a library that was built with sanitizers")
        self.environment["PYTHONPATH"] = str(build / "python")
        self.assertEqual(self.call(python[1], "-B", HERE / "user_script.py").stdout.splitlines()[-1], "done")


if __name__ == "__main__":
    unittest.main()
