"""Installs the build that VOXFLOW_BUILD names, moves the tree, and uses it as a third party would."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["VOXFLOW_BUILD"])
SOURCE = Path(__file__).resolve().parents[2]


class InstallTest(unittest.TestCase):
    prefix: Path

    @classmethod
    def setUpClass(cls) -> None:
        root = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        subprocess.run(["cmake", "--install", BUILD, "--prefix", root / "first"], check=True, capture_output=True)
        cls.prefix = (root / "first").rename(root / "moved é")

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def shell(self, script: str) -> str:
        environment = os.environ | {"PATH": f"{self.prefix}/bin:{os.environ['PATH']}"}
        done = subprocess.run(["bash", "-ec", script], cwd=self.folder, env=environment, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def test_the_moved_tree_runs_the_main_job_with_its_own_files(self) -> None:
        self.assertIn("closed_pores", self.shell("voxflow run demo --set size=96"))
        used = self.shell('voxflow ops --json; voxflow graphs --json; ldd "$(which voxflow)"')
        self.assertNotIn(str(BUILD), used)
        self.assertNotIn(str(SOURCE), used)
        self.assertTrue((self.prefix / "share/man/man1/voxflow.1").exists())

    def test_completion_offers_graphs_and_their_parameters(self) -> None:
        script = f"source '{self.prefix}/share/bash-completion/completions/voxflow'; set +e\n"
        for words in ("run poro", "run porosity --set lev", "ops marchi", "run demo --mem"):
            script += f"COMP_WORDS=(voxflow {words}) COMP_CWORD={len(words.split())}; _voxflow; echo $COMPREPLY\n"
        self.assertEqual(self.shell(script).split(), ["porosity", "level=", "marching_cubes", "--memory"])

    def test_the_example_builds_passes_its_test_and_runs(self) -> None:
        shutil.copytree(self.prefix / "share/voxflow/example", self.folder, dirs_exist_ok=True)
        self.shell("cmake -B build && cmake --build build -j 2 && ctest --test-dir build --output-on-failure")
        self.assertIn("kind: scalar", self.shell("voxflow run example.json --plugin-path build"))
        self.assertTrue((self.folder / "cloud.vdb").exists())

    def test_the_tutorial_word_for_word(self) -> None:
        page = (SOURCE / "docs/tutorial.md").read_text()
        # A code block is a file to save, or commands to run, or else lines that the commands must print last.
        script = ""
        promised: list[str] = []
        for name, language, text in re.findall(r"(?:Save this as `(\S+)`:\n\n)?```(\w+)\n(.*?)```", page, re.DOTALL):
            if name:
                (self.folder / name).write_text(text)
            elif language == "sh":
                script += text
            else:
                promised += text.splitlines()
        self.assertEqual(self.shell(script).splitlines()[-len(promised) :], promised)
        self.assertTrue((self.folder / "harsh.png").exists())


if __name__ == "__main__":
    unittest.main()
