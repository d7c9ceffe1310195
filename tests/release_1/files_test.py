"""Reads the files that release 1 wrote, and compares what they hold with files/expected.json.

The runner shows what it has read by writing it again in the plainest form: NRRD without compression, or PLY as text.
"""

import csv
import json
import math
import re
import struct
import unittest
from pathlib import Path
from typing import Any

from release_1_support import HERE, RunnerCase

FILES = HERE / "files"
EXPECTED = json.loads((FILES / "expected.json").read_text())

# These are the codes of the module struct, with the names that NRRD allows for each.
NRRD_TYPES = {
    "B": ["uint8", "uint8_t", "uchar", "unsigned char"],
    "b": ["int8", "int8_t", "signed char"],
    "H": ["uint16", "uint16_t", "ushort", "unsigned short"],
    "h": ["int16", "int16_t", "short"],
    "I": ["uint32", "uint32_t", "uint", "unsigned int"],
    "i": ["int32", "int32_t", "int"],
    "Q": ["uint64", "uint64_t", "ulonglong", "unsigned long long"],
    "q": ["int64", "int64_t", "longlong", "long long"],
    "f": ["float32", "float"],
    "d": ["float64", "double"],
}


def parse_nrrd(path: Path) -> dict[str, Any]:
    header, data = path.read_bytes().split(b"\n\n", 1)
    fields = dict(line.split(": ", 1) for line in header.decode().splitlines() if ": " in line)
    (code,) = [code for code, names in NRRD_TYPES.items() if fields["type"] in names]
    order = ">" if fields.get("endian") == "big" else "<"

    def vectors(text: str) -> list[list[float]]:
        return [[float(number) for number in vector.split(",")] for vector in re.findall(r"\((.*?)\)", text)]

    return {
        "type": NRRD_TYPES[code][0],
        "size": [int(number) for number in fields["sizes"].split()],
        "axes": vectors(fields["space directions"]),
        "origin": vectors(fields["space origin"])[0],
        "space": {"left-posterior-superior": "lps", "LPS": "lps"}.get(fields.get("space", "none"), "none"),
        "samples": [sample for (sample,) in struct.iter_unpack(order + code, data)],
    }


def parse_ply(path: Path) -> dict[str, dict[str, list[Any]]]:
    """Returns the values of each property of each element."""
    header, body = path.read_text().split("end_header\n")
    numbers = map(float, body.split())
    elements: dict[str, dict[str, list[Any]]] = {"face": {"vertex_indices": []}}
    for name, count, lines in re.findall(r"^element (\w+) (\d+)\n((?:(?!element).*\n)*)", header, re.MULTILINE):
        properties = [line.split() for line in lines.splitlines() if line.startswith("property")]
        elements[name] = {words[-1]: [] for words in properties}
        for words in properties * int(count):
            first = next(numbers)
            elements[name][words[-1]].append([next(numbers) for _ in range(int(first))] if "list" in words else first)
    return elements


def from_lowest(face: list[int]) -> list[int]:
    start = face.index(min(face))
    return face[start:] + face[:start]


class StoredFilesTest(RunnerCase):
    files = FILES

    def test_volumes(self) -> None:
        for name, entry in EXPECTED["volumes"].items():
            with self.subTest(name):
                self.check_volume(name, EXPECTED["contents"][entry["holds"]] | entry)

    def check_volume(self, name: str, expected: dict[str, Any]) -> None:
        first = expected["first"]
        nodes = {
            "read": {"op": "read_volume", "path": str(self.files / "volumes" / name), **expected.get("read", {})},
            "facts": {"op": "measure", "in": "read"},
            "plain": {"op": "write_volume", "in": "read", "path": "plain.nrrd"},
            "corner": {"op": "crop", "in": "read", "min": first, "max": first},
            "one": {"op": "write_volume", "in": "corner", "path": "corner.nrrd"},
            "far": {"op": "formula", "expression": "0", "min": -1000, "max": -1000, "voxel_size": 1},
            "beyond": {"op": "calculate", "in": ["far", "read"], "expression": "b"},
            "background": {"op": "measure", "in": "beyond"},
        }
        self.run_nodes(nodes, "--report", "report.json")
        report, found = self.load("report.json")["nodes"], parse_nrrd(self.folder / "plain.nrrd")
        self.assert_holds(found, {key: expected[key] for key in ("type", "size")})
        self.assert_close(found["axes"], expected["axes"], 1e-5, "axes")
        self.assert_close(found["origin"], expected["origin"], 1e-5, "origin")
        if "tolerance" in expected:
            self.assert_close(found["samples"], expected["samples"], expected["tolerance"], "samples")
        else:
            self.assertEqual(found["samples"], expected["samples"])
        # A later writer may store more than release 1 did, so these are fixed only for the stored files.
        if self.files == FILES:
            self.assertEqual(report["facts"]["facts"]["kind"], expected["kind"])
            self.assertEqual(found["space"], expected["space"])
            self.assert_close(report["background"]["facts"]["max"], expected["background"], 1e-6, "background")
        corner = parse_nrrd(self.folder / "corner.nrrd")
        self.assertEqual(corner["size"], [1, 1, 1])
        self.assert_close(corner["origin"], expected["origin"], 1e-5, "the voxel with the first index")

    def test_meshes(self) -> None:
        for name, entry in EXPECTED["meshes"].items():
            with self.subTest(name):
                self.check_mesh(name, EXPECTED["contents"][entry["holds"]], entry)

    def check_mesh(self, name: str, content: dict[str, Any], entry: dict[str, Any]) -> None:
        nodes = {
            "read": {"op": "read_mesh", "path": str(self.files / "meshes" / name)},
            "plain": {"op": "write_mesh", "in": "read", "path": "plain.ply", "ascii": True},
        }
        self.run_nodes(nodes)
        found = parse_ply(self.folder / "plain.ply")
        points = list(zip(*(found["vertex"][axis] for axis in "xyz")))
        faces = [[int(vertex) for vertex in face] for face in found["face"]["vertex_indices"]]
        self.assertEqual([len(points), len(faces)], [len(content["points"]), len(content["faces"])])

        # The glTF reader gives UVs to the corners. All corners of a vertex must then have the same.
        if "s" in entry["vertex"] and "texcoord" in found["face"]:
            corners = zip(faces, found["face"]["texcoord"])
            uvs = sorted({corner for face, uv in corners for corner in zip(face, uv[0::2], uv[1::2])})
            self.assertEqual([vertex for vertex, _, _ in uvs], list(range(len(points))))
            found["vertex"] |= {"s": [s for _, s, _ in uvs], "t": [t for _, _, t in uvs]}

        # This tells where each expected vertex and face is in what was read.
        places = {"vertex": list(range(len(points))), "face": list(range(len(faces)))}
        if entry.get("any_order"):
            places["vertex"] = [points.index(min(points, key=lambda p: math.dist(p, q))) for q in content["points"]]
            faces = [from_lowest([places["vertex"].index(vertex) for vertex in face]) for face in faces]
            places["face"] = [faces.index(from_lowest(face)) for face in content["faces"]]
        else:
            self.assertEqual(faces, content["faces"])
        self.assert_close(
            [points[place] for place in places["vertex"]], content["points"], entry["tolerance"], "points"
        )

        for element, order in places.items():
            for key in entry[element]:
                values = [found[element][key][place] for place in order]
                # PLY holds a colour as a whole number up to 255, or as a fraction.
                if key in ("red", "green", "blue", "alpha") and max(values) <= 1:
                    values = [255 * value for value in values]
                self.assert_close(values, content[element][key], 1e-3, f"{element} {key}")

    def test_tables(self) -> None:
        for name, expected in EXPECTED["tables"].items():
            text = (self.files / "tables" / name).read_text(encoding="utf-8")
            rows = json.loads(text) if name.endswith(".json") else list(csv.DictReader(text.splitlines()))
            self.assertEqual(len(rows), len(expected), name)
            for row, cells in zip(rows, expected):
                for key, value in cells.items():
                    if isinstance(value, (int, float)):
                        self.assert_close(row[key], value, 1e-9, f"{name}: {key}")
                    else:
                        self.assertEqual(row[key], value, f"{name}: {key}")


class RewrittenFilesTest(StoredFilesTest):
    """The pipeline that wrote the files still runs, and what it writes now holds the same values."""

    def setUp(self) -> None:
        super().setUp()
        self.voxflow("run", FILES / "write.json")
        self.files = self.folder


if __name__ == "__main__":
    unittest.main()
