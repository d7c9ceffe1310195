"""What the tests of this folder share."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
Done = subprocess.CompletedProcess[str]


def figures(done: Done) -> dict[str, str]:
    """Returns the lines "name: value" that a run printed."""
    return dict(line.split(": ", 1) for line in done.stdout.splitlines() if ": " in line)


class RunnerCase(unittest.TestCase):
    """Each test works in a temporary folder of its own, with the runner that VOXFLOW names."""

    runner = Path(os.environ["VOXFLOW"]).absolute()

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.environment = os.environ | {"TMPDIR": self.enterContext(tempfile.TemporaryDirectory())}
        self.environment.pop("VOXFLOW_PLUGIN_PATH", None)

    def call(self, *words: str | Path, status: int = 0, stdin: str = "") -> Done:
        done = subprocess.run(words, cwd=self.folder, env=self.environment, input=stdin, capture_output=True, text=True)
        self.assertEqual(done.returncode, status, f"{words}\n{done.stdout}{done.stderr}")
        return done

    def voxflow(self, *words: str | Path, status: int = 0, stdin: str = "") -> Done:
        return self.call(self.runner, *words, status=status, stdin=stdin)

    def save(self, name: str, nodes: dict[str, Any], **sections: Any) -> str:
        """Writes a pipeline file, and returns its name."""
        (self.folder / name).write_text(json.dumps({"voxflow": 1, **sections, "nodes": nodes}))
        return name

    def load(self, name: str) -> Any:
        return json.loads((self.folder / name).read_text())

    def run_nodes(self, nodes: dict[str, Any], *options: str | Path, status: int = 0) -> Done:
        return self.voxflow("run", self.save("nodes.json", nodes), *options, status=status)

    def measure(self, op: str, path: str) -> Any:
        """Returns the facts of a file, as the operator `op` reads it."""
        nodes = {"read": {"op": op, "path": path}, "facts": {"op": "measure", "in": "read"}}
        self.run_nodes(nodes, "--report", "measured.json")
        return self.load("measured.json")["nodes"]["facts"]["facts"]

    def assert_close(self, found: Any, expected: Any, tolerance: float = 1e-6, what: str = "") -> None:
        """Compares numbers, or lists of them to any depth."""
        if isinstance(expected, list):
            self.assertEqual(len(found), len(expected), what)
            for index, (one, other) in enumerate(zip(found, expected)):
                self.assert_close(one, other, tolerance, f"{what}[{index}]")
        else:
            self.assertAlmostEqual(float(found), expected, delta=tolerance, msg=what)

    def assert_holds(self, found: dict[str, Any], expected: dict[str, Any]) -> None:
        """Checks the expected entries, and lets others pass. A type stands for any value of it."""
        for key, value in expected.items():
            self.assertIn(key, found)
            if isinstance(value, type):
                self.assertIsInstance(found[key], (int, float) if value is float else value, key)
            else:
                self.assertEqual(found[key], value, key)


class InstalledCase(RunnerCase):
    """Installs the build that VOXFLOW_BUILD names into a temporary folder, and uses the runner there."""

    root: Path

    @classmethod
    def setUpClass(cls) -> None:
        build = Path(os.environ["VOXFLOW_BUILD"])
        if re.search(r"^CMAKE_CXX_FLAGS:.*-fsanitize", (build / "CMakeCache.txt").read_text(), re.MULTILINE):
            raise unittest.SkipTest("an outside project cannot link a library that was built with sanitizers")
        cls.root = Path(cls.enterClassContext(tempfile.TemporaryDirectory())).resolve()
        # CMake's script lists what it installed in the build folder. This copy of it puts the list beside itself.
        script = (build / "cmake_install.cmake").read_text()
        script = re.sub(r'"[^"\n]*(/\$\{CMAKE_INSTALL_MANIFEST\}")', r'"${CMAKE_CURRENT_LIST_DIR}\1', script)
        (cls.root / "cmake_install.cmake").write_text(script)
        cls.cmake("--install", cls.root, "--prefix", cls.root / "prefix")
        cls.runner = cls.root / "prefix/bin/voxflow"

    @classmethod
    def cmake(cls, *words: str | Path) -> None:
        environment = os.environ | {"TMPDIR": str(cls.root)}
        done = subprocess.run(["cmake", *words], env=environment, capture_output=True, text=True)
        if done.returncode != 0:
            raise AssertionError(done.stdout + done.stderr)

    @classmethod
    def build(cls, source: Path, target: str = "all") -> Path:
        """Builds a project against the installed tree, and returns its build folder."""
        build = source / "build"
        # The build type None spares the time of the optimiser.
        cls.cmake("-S", source, "-B", build, f"-DCMAKE_PREFIX_PATH={cls.root / 'prefix'}", "-DCMAKE_BUILD_TYPE=None")
        cls.cmake("--build", build, "--target", target, "--parallel", "2")
        return build

    def copy(self, project: str) -> Path:
        shutil.copytree(HERE / project, self.folder, dirs_exist_ok=True)
        return self.folder
