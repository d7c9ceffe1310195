"""Holds the runner, which VOXFLOW names, to what release 1 accepted."""

import json
import os
import subprocess
import unittest
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent


def printed(*words: str) -> str:
    return subprocess.check_output([os.environ["VOXFLOW"], *words], cwd=HERE, text=True)


class ReleaseTest(unittest.TestCase):
    def test_the_language_and_the_stored_files(self) -> None:
        options = "--threads 1 --memory 1G --quiet --set size=4,2,1".split()
        for scan in "labels.vdb", "labels.nrrd":
            self.assertEqual(
                printed("run", "pipelines/language.json", "--set", f"scan=files/{scan}", *options).splitlines(),
                ["name: labels_${x}", "side: 2", "volume: 520", "labels: 2", "voxels: 80", "capped: 9"],
            )

    def test_no_name_default_or_choice_is_gone_and_nothing_new_is_required(self) -> None:
        now = {f"operator {one['name']}": one for one in json.loads(printed("ops", "--json"))}
        now |= {f"graph {one['name']}": one for one in json.loads(printed("graphs", "--json"))}
        for name, sections in json.loads((HERE / "operators.json").read_text()).items():
            for section, before in sections.items():
                with self.subTest(f"{name}: {section}"):
                    self.compare(before, now[name][section], section in ("inputs", "outputs"))

    def compare(self, before: dict[str, Any], entries: list[Any], ordered: bool) -> None:
        after = {entry["name"]: entry for entry in entries}
        if ordered:
            self.assertEqual(list(after)[: len(before)], list(before))
        for name, old in before.items():
            self.assertLessEqual(set(old.get("choices", [])), set(after[name].get("choices", [])))
            self.assertEqual(old.get("default", after[name].get("default")), after[name].get("default"))
        for name, new in after.items():
            self.assertLessEqual(new.get("required", False), before.get(name, {}).get("required", False), name)


if __name__ == "__main__":
    unittest.main()
