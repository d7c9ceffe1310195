"""Reads the files that release 2 wrote, and compares what they hold with files/expected.json and the sources."""

import json
import subprocess
import unittest
from pathlib import Path
from typing import Any
from unittest import mock

from release_2_support import HERE, files_test

FILES = HERE / "files"
EXPECTED = json.loads((FILES / "expected.json").read_text())
EXPECTED["contents"] |= files_test.EXPECTED["contents"]

# A build may leave out the plugins of these suffixes. Each has a node that gives something to write, and a writer.
VOLUME = {"op": "menger", "level": 1}, "write_volume"
OPTIONAL = {"zarr": VOLUME, "h5": VOLUME, "3mf": ({"op": "box"}, "write_mesh")}


def parse_obj(path: Path) -> tuple[dict[Any, dict[str, Any]], dict[str, list[float]]]:
    """Returns what each face is a part of, by the positions of its corners, and the values of each material."""
    points, faces, materials = [], {}, dict[str, list[float]]()
    state: dict[str, Any] = {"o": set(), "usemtl": set(), "g": set()}
    for key, *words in filter(None, map(str.split, path.read_text().splitlines())):
        if key == "v":
            points.append(tuple(round(float(word), 5) for word in words[:3]))
        elif key == "f":
            corners = [points[int(word.split("/")[0]) - 1] for word in words]
            first = corners.index(min(corners))
            faces[tuple(corners[first:] + corners[:first])] = state
        elif key in state:
            state = state | {key: set(words) - {"default"}}
        elif key == "mtllib":
            for entry, *values in filter(None, map(str.split, (path.parent / words[0]).read_text().splitlines())):
                if entry == "newmtl":
                    name = values[0]
                elif entry in ("Kd", "d", "Pm", "Pr"):
                    materials[f"{name} {entry}"] = [float(value) for value in values]
    return faces, materials


class StoredFormatsTest(files_test.StoredFilesTest):
    """The inherited tests of volumes and meshes read the files and the expected values of this folder."""

    files = FILES

    def setUp(self) -> None:
        super().setUp()
        self.enterContext(mock.patch.multiple(files_test, FILES=FILES, EXPECTED=EXPECTED))
        self.left_out = [suffix for suffix in OPTIONAL if self.is_left_out(suffix)]

    def is_left_out(self, suffix: str) -> bool:
        source, writer = OPTIONAL[suffix]
        pipeline = self.save("try.json", {"a": source, "b": {"op": writer, "in": "a", "path": f"a.{suffix}"}})
        words = [str(self.runner), "check", pipeline]
        done = subprocess.run(words, cwd=self.folder, env=self.environment, capture_output=True, text=True)
        return done.returncode != 0 and "built without" in done.stderr

    def pass_over_if_left_out(self, name: str) -> None:
        if Path(name).suffix[1:] in self.left_out:
            self.skipTest("the build has left out the plugin of this format")

    def check_volume(self, name: str, expected: dict[str, Any]) -> None:
        # What follows a blank only tells apart the entries for one file.
        name = name.split()[0]
        self.pass_over_if_left_out(name)
        super().check_volume(name, expected)
        self.assertEqual(self.load("report.json")["nodes"]["facts"]["facts"].get("unit"), expected.get("unit"))

    def check_mesh(self, name: str, content: dict[str, Any], entry: dict[str, Any]) -> None:
        self.pass_over_if_left_out(name)
        super().check_mesh(name, content, entry)
        self.assertEqual(self.measure("read_mesh", str(self.files / "meshes" / name)).get("unit"), entry["unit"])

    def test_vectors(self) -> None:
        expected = EXPECTED["contents"]["upright"]
        for name, options in EXPECTED["vectors"].items():
            with self.subTest(name):
                nodes = {"read": {"op": "read_volume", "path": str(self.files / "volumes" / name), **options}}
                for axis in "xyz":
                    nodes[axis] = {"op": "calculate", "in": "read", "expression": f"a_{axis}"}
                    nodes[f"plain_{axis}"] = {"op": "write_volume", "in": axis, "path": f"{axis}.nrrd"}
                self.run_nodes(nodes)
                for axis, factor in zip("xyz", (1, -2, 4)):
                    found = files_test.parse_nrrd(self.folder / f"{axis}.nrrd")
                    self.assertEqual(found["samples"], [factor * sample for sample in expected["samples"]])
                    self.assert_close([found["origin"], found["axes"]], [expected["origin"], expected["axes"]])

    def test_scenes(self) -> None:
        for name, entry in EXPECTED["scenes"].items():
            with self.subTest(name):
                self.pass_over_if_left_out(name)
                nodes = {
                    "read": {"op": "read_mesh", "path": str(self.files / "meshes" / name)},
                    "plain": {"op": "write_mesh", "in": "read", "path": "plain.obj"},
                }
                self.run_nodes(nodes)
                faces, materials = parse_obj(self.folder / "plain.obj")
                true_faces, true_materials = parse_obj(FILES / "sources" / entry["holds"])
                self.assertEqual(set(faces), set(true_faces))
                for face, state in true_faces.items():
                    self.assert_holds(faces[face], {key: state[key] for key in entry["keeps"] if key in state})
                for key, values in true_materials.items():
                    if key.split()[1] in entry["keeps"]:
                        self.assert_close(materials[key], values, 1e-3, key)


class RewrittenFormatsTest(StoredFormatsTest):
    """The pipeline that wrote the files still runs, and what it writes now holds the same values."""

    def setUp(self) -> None:
        super().setUp()
        nodes = json.loads((FILES / "write.json").read_text().replace("${graph_dir}", str(FILES)))["nodes"]
        self.run_nodes({name: node for name, node in nodes.items() if name.split("_")[-1] not in self.left_out})
        self.files = self.folder


if __name__ == "__main__":
    unittest.main()
