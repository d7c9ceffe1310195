"""Holds the runner to the operators, graphs, forms of the language, commands and options that release 2 adds."""

import csv
import json
import shutil
import unittest
from typing import Any
from unittest import mock

from release_2_support import HERE, RELEASE_1, RunnerCase, figures, release_test

ADDITIONS = HERE / "pipelines/additions.json"
UPRIGHT = RELEASE_1 / "files/sources/upright.nrrd"


class OperatorsTest(release_test.ReleaseTest):
    """The inherited test of names, defaults and choices reads the operators.json of this folder."""

    def setUp(self) -> None:
        self.enterContext(mock.patch.object(release_test, "HERE", HERE))

    def test_the_language_and_the_stored_files(self) -> None:
        lines = release_test.printed("run", str(ADDITIONS), "--quiet", "--set=scan=a/b/c.nii.gz").splitlines()
        self.assertEqual(lines[:6], ["name: a-b-c", "axis: z", "usual: 1", "volume: 64", "inner_usual: 1", "sum: 9"])

    def test_each_operator_keeps_its_name_with_the_plugin_in_front(self) -> None:
        for plugin, names in json.loads((HERE / "plugins.json").read_text()).items():
            for name in names:
                self.assertEqual(len(json.loads(release_test.printed("ops", f"{plugin}:{name}", "--json"))), 1)


class LanguageTest(RunnerCase):
    def said(self, *settings: str) -> dict[str, str]:
        return figures(self.voxflow("run", ADDITIONS, "--set=scan=a/b/c.nrrd", *(f"--set={one}" for one in settings)))

    def test_values_within_the_choices_and_limits(self) -> None:
        said = self.said("axis=X", "side=0.5", "rows=2")
        self.assert_holds(said, {"axis": "x", "usual": "0", "volume": "1", "sum": "13"})

    def test_values_beyond_them_are_refused(self) -> None:
        for setting in "axis=w", "side=0", "rows=0", "rows=1.5":
            faults = self.voxflow("check", ADDITIONS, "--set=scan=a/b/c.nrrd", "--set", setting, status=2).stderr
            self.assertIn(setting.split("=")[0], faults)

    def test_graphs_lists_them(self) -> None:
        (graph,) = json.loads(self.voxflow("graphs", ADDITIONS, "--json").stdout)
        params = {entry["name"]: entry for entry in graph["params"]}
        self.assert_holds(params["axis"], {"choices": ["x", "y", "z"]})
        self.assert_holds(params["side"], {"above": 0})
        self.assert_holds(params["rows"], {"at_least": 1, "whole": True})

    def test_set_reaches_nodes(self) -> None:
        self.assert_holds(self.said("cube.size=1,1,3"), {"volume": "24", "usual": "1"})
        self.assert_holds(self.said("outer.factor=1"), {"volume": "8", "inner_usual": "0"})
        self.assert_holds(self.said("outer.grown.scale=0.5"), {"volume": "1", "inner_usual": "1"})

    def test_set_reaches_the_nodes_of_graphs_that_the_manual_names(self) -> None:
        self.voxflow("check", "isosurface", "--set=scan=a.nii", "--set=read.frame=2")
        settings = "scan=a.nii envelope=3 smooth=1 report=a.html report.notes=words sample.hull.faces=x-,x+"
        settings += " sample.judged.has_nan=true sample.soft.method=median"
        self.voxflow("check", "porosity", *(f"--set={one}" for one in settings.split()))

    def test_names_from_paths(self) -> None:
        (self.folder / "a/b/core_2.5um").mkdir(parents=True)
        self.assertEqual(self.said("scan=a/b/core_2.5um")["name"], "a-b-core_2.5um")
        self.assertEqual(self.said("scan=a/b/slice_*.tif")["name"], "a-b-slice")
        self.assertEqual(self.said("scan=a/b/*.tif")["name"], "a-b-b")
        self.assertEqual(self.said("name=${scan_parent}_pores")["name"], "b_pores")

    def test_warn(self) -> None:
        for side, warnings in (2, []), (3, ["a volume of 216 is large"]):
            done = self.voxflow("run", ADDITIONS, "--set=scan=a/b/c", f"--set=side={side}", "-q", "--report=r.json")
            self.assertEqual(self.load("r.json")["nodes"]["large"]["warnings"], warnings)
            self.assertEqual("is large" in done.stderr, bool(warnings))


class CommandsTest(RunnerCase):
    COPY = {
        "read": {"op": "read_volume", "path": "${scan}"},
        "facts": {"op": "measure", "in": "read"},
        "say": {"op": "print", "values": {"top": {"$expr": "facts.max"}}},
        "twice": {"op": "calculate", "in": "read", "expression": "2 * a"},
        "save": {"op": "write_volume", "in": "twice", "path": "out/${scan_stem}.nrrd"},
    }

    def copy(self, *options: str, status: int = 0) -> str:
        pipeline = self.save("copy.json", self.COPY, params={"scan": str(UPRIGHT)})
        return self.voxflow("run", pipeline, *options, status=status).stdout

    def info(self, name: str) -> Any:
        return json.loads(self.voxflow("info", HERE / "files" / name, "--json").stdout)

    def test_info_of_a_volume(self) -> None:
        self.assertRegex(self.voxflow("info", UPRIGHT).stdout, r"(?m)^size +4 x 3 x 2$")
        found = self.info("volumes/grids.vdb")
        self.assert_holds(found, {"content": "volume", "type": "float32", "kind": "scalar", "unit": "um"})
        self.assert_holds(found, {"size": [4, 3, 2], "first": [0, 0, 0], "space": "none"})
        self.assert_holds(found, {"spacing": [0.5, 0.25, 2], "origin": [10, -20, 30.5]})
        self.assert_close(found["axes"], [[1, 0, 0], [0, 1, 0], [0, 0, 1]])
        self.assertEqual([choice["value"] for choice in found["choices"]["grid"]], ["heat", "parts", "flow"])

    def test_info_of_a_mesh(self) -> None:
        found = self.info("meshes/scene.obj")
        self.assert_holds(found, {"content": "mesh", "vertices": 8, "faces": 8, "unit": "mm"})
        self.assert_holds(found, {"min": [0, 0, 0], "max": [6, 3, 4], "attributes": list, "groups": list})
        self.assert_holds(found, {"objects": ["lid", "bolt"], "materials": ["paint", "steel"]})

    def test_summary(self) -> None:
        shutil.copy(UPRIGHT, self.folder / "a.nrrd")
        (self.folder / "b.nrrd").write_text("This is no volume.")
        self.copy("--each", "scan=*.nrrd", "--summary", "summary.csv", status=1)
        good, bad = csv.DictReader((self.folder / "summary.csv").read_text().splitlines())
        self.assert_holds(good, {"file": "a.nrrd", "status": "ok", "top": "115.75", "warnings": "", "error": ""})
        self.assert_holds(bad, {"file": "b.nrrd", "status": "failed", "top": ""})
        self.assertIn("b.nrrd", bad["error"])

    def test_sync(self) -> None:
        for option in "--sync", "--no-sync":
            self.copy(option)
            self.assertEqual(self.measure("read_volume", "out/upright.nrrd")["max"], 231.5)
            shutil.rmtree(self.folder / "out")

    def test_alone(self) -> None:
        # A launcher sets this variable in each of two processes. No launcher is started here.
        self.environment["PMI_SIZE"] = "2"
        self.assertEqual(self.copy("--alone"), "top: 115.75\n")
        self.environment["VOXFLOW_ALONE"] = "1"
        self.assertEqual(self.copy(), "top: 115.75\n")

    def test_the_new_keys_of_the_report(self) -> None:
        self.copy("--report", "report.json")
        report = self.load("report.json")
        self.assert_holds(report["nodes"]["twice"], {"times_computed": float})
        self.assert_holds(report["ranks"][0], {"remembered_bytes": int})


if __name__ == "__main__":
    unittest.main()
