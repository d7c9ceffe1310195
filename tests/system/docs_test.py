"""Checks that the manual agrees with the runner, which VOXFLOW names."""

import json
import os
import re
import runpy
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

RUNNER = os.environ["VOXFLOW"]
SOURCE = Path(__file__).resolve().parents[2]
PAGES = [SOURCE / "README.md", SOURCE / "CHANGELOG.md", *sorted((SOURCE / "docs").rglob("*.md"))]
REFERENCE = runpy.run_path(str(SOURCE / "docs/operators/make.py"))

# These nodes write the files that the manual's commands read.
INPUTS = {
    "rock": {"op": "noise", "size": [40, 40, 40], "period": 6},
    "scan": {"op": "calculate", "in": ["rock"], "expression": "160 + 120 * a", "type": "uint8"},
    "core": {"op": "write_volume", "in": "scan", "path": "core.nrrd"},
    "sheet": {"op": "noise", "size": [40, 40, 1], "period": 6},
    "ink": {"op": "threshold", "in": "sheet", "min": 0},
    "drawing": {"op": "write_volume", "in": "ink", "path": "drawing.png"},
    "ball": {"op": "sphere", "radius": 10},
    "part": {"op": "write_mesh", "in": "ball", "path": "part.stl"},
    "drops": {"op": "sample_inside", "in": "ball", "count": 500},
    "splash": {"op": "write_mesh", "in": "drops", "path": "splash.ply"},
    "other": {"op": "write_mesh", "in": "ball", "path": "other.stl"},
}


def pipelines_in(page: Path) -> list[str]:
    return [text for text in re.findall(r"```jsonc?\n(.*?)```", page.read_text(), re.DOTALL) if '"voxflow": 1' in text]


class DocsTest(unittest.TestCase):
    def test_the_reference_is_current(self) -> None:
        for page, text in REFERENCE["pages"](REFERENCE["declared"](RUNNER)).items():
            self.assertEqual(page.read_text(), text, "run docs/operators/make.py")

    def test_each_operator_is_in_the_example_of_its_page(self) -> None:
        for operator in REFERENCE["declared"](RUNNER):
            (example,) = pipelines_in(SOURCE / f"docs/operators/{operator['plugin']}.md")
            self.assertIn(f'"op": "{operator["name"]}"', example)

    def test_each_example_passes_check_and_those_of_the_reference_run(self) -> None:
        folder = self.enterContext(tempfile.TemporaryDirectory())
        for page in PAGES:
            if page.name == "tutorial.md":  # It needs its own plugin, which install_test.py builds.
                continue
            for text in pipelines_in(page):
                command = "run" if page.parent.name == "operators" and page.stem != "io" else "check"
                given = ["--set", "scan=core.nrrd"] if '"scan": {' in text else []
                done = subprocess.run(
                    [RUNNER, command, "-", "--quiet", *given], input=text, text=True, capture_output=True, cwd=folder
                )
                self.assertEqual((done.returncode, "warning" in done.stderr), (0, False), f"{page}: {done.stderr}")

    def test_each_command_runs(self) -> None:
        pages = [page.read_text() for page in PAGES if page.name != "tutorial.md"]
        commands = re.findall(r"^(?:voxflow|\./dev) (run .*)", "\n".join(pages), re.MULTILINE)
        self.assertGreater(len(commands), 5)
        for command in commands:
            with self.subTest(command), tempfile.TemporaryDirectory() as folder:
                Path(folder, "inputs.json").write_text(json.dumps({"voxflow": 1, "nodes": INPUTS}))
                for words in ["run", "inputs.json"], shlex.split(command, comments=True):
                    done = subprocess.run([RUNNER, *words], text=True, capture_output=True, cwd=folder)
                    if "voxflow was built without it" in done.stderr:
                        self.skipTest("an optional format is left out")
                    self.assertEqual(done.returncode, 0, done.stderr)

    def test_links_lead_somewhere(self) -> None:
        for page in PAGES:
            for target, anchor in re.findall(r'(?:\]\(|src=")(?!https:)([^)"#\s]*)#?([^)"\s]*)[)"]', page.read_text()):
                linked = page.parent / target if target else page
                self.assertTrue(linked.exists(), f"{page}: {target}")
                if anchor:
                    titles = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE)
                    self.assertIn(anchor, [re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in titles])

    def test_each_option_is_in_the_manual_the_man_page_and_the_completion(self) -> None:
        options = set(re.findall(r"--[a-z-]+", subprocess.check_output([RUNNER, "--help"], text=True)))
        for name in "docs/pipelines.md", "docs/voxflow.1", "framework/cli/completion.bash":
            text = (SOURCE / name).read_text().replace("\\-", "-")
            self.assertEqual(options - set(re.findall(r"--[a-z-]+", text)), set(), name)

    def test_each_shipped_graph_is_in_the_gallery(self) -> None:
        gallery = (SOURCE / "docs/graphs.md").read_text().split("\n## ")[1]
        for graph in (SOURCE / "graphs").glob("*.json"):
            self.assertIn(f"[`{graph.stem}`](", gallery)


if __name__ == "__main__":
    unittest.main()
