"""Tests the page that `preview` writes. VOXFLOW names the runner."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

from viewer import HEIGHT, WIDTH, Viewer

MIDDLE = (WIDTH // 2, HEIGHT // 2)
CUBE_FACES = {"r": "1 3 7 5", "gb": "0 4 6 2", "g": "2 6 7 3", "rb": "0 1 5 4", "b": "4 5 7 6", "rg": "0 2 3 1"}


def cube_ply() -> str:
    """Returns a cube from -1 to 1 that is red at +x, green at +y, blue at +z, with complements opposite."""
    lines = ["ply", "format ascii 1.0", "element vertex 8", *(f"property float {axis}" for axis in "xyz")]
    lines += ["element face 6", "property list uchar int vertex_indices"]
    lines += [*(f"property uchar {name}" for name in ("red", "green", "blue")), "end_header"]
    lines += [f"{x} {y} {z}" for z in (-1, 1) for y in (-1, 1) for x in (-1, 1)]
    lines += [f"4 {face} " + " ".join(str(255 * (name in hue)) for name in "rgb") for hue, face in CUBE_FACES.items()]
    return "\n".join(lines) + "\n"


def sheet_triangles() -> list[list[int]]:
    """Returns the triangles of a sheet of 3 x 3 squares on 4 x 4 vertices."""
    firsts = [4 * row + column for row in range(3) for column in range(3)]
    return [triangle for at in firsts for triangle in ([at, at + 1, at + 5], [at, at + 5, at + 4])]


def sheet_obj() -> str:
    """Returns that sheet, placed so far from the origin that floats could not tell its vertices apart."""
    lines = [f"v {100000000 + at % 4} {at // 4} 5\nvt {at % 4 / 4} {at // 4 / 4}" for at in range(16)]
    lines += ["f " + " ".join(f"{at + 1}/{at + 1}" for at in triangle) for triangle in sheet_triangles()]
    return "\n".join(lines) + "\n"


CUBE = {"op": "read_mesh", "path": "cube.ply"}
BALL = {"op": "sphere", "radius": 0.5}


class PageTest(unittest.TestCase):
    folder: Path
    viewer: Viewer

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        (cls.folder / "cube.ply").write_text(cube_ply())
        (cls.folder / "sheet.obj").write_text(sheet_obj())
        cls.viewer = Viewer(cls.folder)
        cls.addClassCleanup(cls.viewer.browser.close)

    def tearDown(self) -> None:
        self.assertEqual(self.viewer.complaints(), [])

    def show(self, nodes: dict[str, Any], **parameters: Any) -> Viewer:
        page = self.folder / f"{self.id()}.html"
        sink = {"op": "preview", "in": list(nodes), "path": str(page), **parameters}
        graph = json.dumps({"voxflow": 1, "nodes": {**nodes, "page": sink}}).encode()
        command = [os.environ["VOXFLOW"], "run", "-", "--quiet"]
        subprocess.run(command, input=graph, cwd=self.folder, stdout=subprocess.DEVNULL, check=True)
        self.viewer.open(page)
        return self.viewer

    def test_near_faces_hide_far_ones(self) -> None:
        for view, hues in (([1, 1, 1], {"r", "g", "b"}), ([-1, -1, -1], {"gb", "rb", "rg"})):
            places = self.show({"cube": CUBE}, view=view).picture().places()
            self.assertEqual({hue for hue in places if len(places[hue]) > 500}, hues)

    def test_dragging_turns(self) -> None:
        viewer = self.show({"cube": CUBE}, view=[1, 0, 0])
        self.assertEqual(viewer.picture().hue(*MIDDLE), "r")
        viewer.drag((100, 300), (288, 300))
        self.assertEqual(viewer.picture().hue(*MIDDLE), "rb")
        viewer.drag((100, 100), (100, 288))
        self.assertEqual(viewer.picture().hue(*MIDDLE), "b")
        self.assertEqual(viewer.text("#picked"), "")

    def test_the_wheel_zooms_and_a_key_fits(self) -> None:
        viewer = self.show({"cube": CUBE})
        first = viewer.picture().box()
        left, top, right, bottom = first
        self.assertTrue(0 < left < right - WIDTH / 2 and right < WIDTH - 2 and 0 < top < bottom < HEIGHT - 2)
        viewer.mouse("mouseWheel", MIDDLE, deltaX=0, deltaY=400)
        smaller = viewer.picture().box()
        self.assertLess(smaller[2] - smaller[0], 0.7 * (right - left))
        viewer.press("f")
        self.assertEqual(viewer.picture().box(), first)

    def test_the_pointer_steers_the_spin(self) -> None:
        for x, next_face in ((WIDTH // 2 + 80, "rb"), (WIDTH // 2 - 80, "g")):
            viewer = self.show({"cube": CUBE}, view=[1, 0, 0])
            viewer.mouse("mouseMoved", (x, HEIGHT // 2))
            # The page turns by at most a fifth of a second's worth in a frame, so this is less than half a turn.
            viewer.browser.evaluate(
                """(async () => {
                  document.getElementById("spin").click();
                  for (let turned = 0, last = performance.now(); turned < 1200; last = performance.now()) {
                    await new Promise(requestAnimationFrame);
                    turned += Math.min(performance.now() - last, 200);
                  }
                  document.getElementById("spin").click();
                })()"""
            )
            self.assertGreater(len(viewer.picture().places().get(next_face, [])), 500)

    def test_the_arrow_keys_show_what_is_inside(self) -> None:
        viewer = self.show({"cube": CUBE, "ball": BALL}, view=[0, 0, 1], opacity=1)
        solid = viewer.picture()
        self.assertEqual(solid.hue(*MIDDLE), "b")
        reds = [solid.at(*MIDDLE)[0]]
        for _ in range(2):
            viewer.press("ArrowDown", 4)
            reds.append(viewer.picture().at(*MIDDLE)[0])
        self.assertTrue(reds[0] + 20 < reds[1] < reds[2] - 20, reds)
        self.assertEqual(viewer.text("#opacity-text"), "20%")
        self.assertEqual(viewer.pick(MIDDLE)[1], "of ball")
        viewer.press("Escape")
        viewer.press("ArrowUp", 9)
        self.assertEqual(viewer.picture(), solid)
        self.assertEqual(viewer.pick(MIDDLE)[1], "of cube")

    def test_a_click_tells_of_its_triangle_and_marks_it(self) -> None:
        viewer = self.show({"sheet": {"op": "read_mesh", "path": "sheet.obj"}}, view=[0, 0, 1])
        left, top, right, bottom = viewer.picture().box()
        places = []
        for index, corners in enumerate(sheet_triangles()):
            x, y = sum(at % 4 for at in corners) / 9, sum(at // 4 for at in corners) / 9
            places.append((round(left + x * (right - left)), round(bottom - y * (bottom - top))))
            rows = [f"{at} {100000000 + at % 4} {at // 4} 5 {at % 4 / 4:g} {at // 4 / 4:g}" for at in corners]
            said = [line.replace("\t", " ") for line in viewer.pick(places[-1])]
            self.assertEqual(said, [f"Triangle {index}", "of sheet", "vertex x y z u v", *rows])
        marked = viewer.picture()
        self.assertEqual([marked.hue(*place) for place in places[-3:]], ["gb", "gb", "r"])

    def test_coordinates_show_their_unit(self) -> None:
        viewer = self.show({"cube": CUBE, "small": {"op": "transform", "in": "cube", "unit": "um"}}, view=[1, 0, 0])
        viewer.browser.evaluate("document.querySelector('#inputs input').click()")
        self.assertEqual(viewer.pick(MIDDLE)[2].split("\t"), ["vertex", "x (um)", "y (um)", "z (um)"])

    def test_a_click_finds_the_near_face_after_a_turn(self) -> None:
        viewer = self.show({"cube": CUBE}, view=[1, 1, 1])
        viewer.drag((50, 300), (230, 300))
        seen = {hue: places for hue, places in viewer.picture().places().items() if len(places) > 500}
        self.assertEqual(set(seen), {"r", "rb", "b"})
        for hue, places in seen.items():
            x, y = (sum(values) // len(places) for values in zip(*places))
            self.assertRegex(viewer.pick((x, y))[0], f"in face {list(CUBE_FACES).index(hue)}$")

    def test_each_switch_changes_the_picture_and_changes_it_back(self) -> None:
        viewer = self.show({"ball": BALL})
        plain = viewer.picture()
        pictures = {plain}
        for key in "wnl":
            viewer.press(key)
            pictures.add(viewer.picture())
            viewer.press(key)
        for name in ("size", "random", "uv"):
            viewer.color_by(name)
            pictures.add(viewer.picture())
        self.assertEqual(len(pictures), 7)
        viewer.color_by("input")
        self.assertEqual(viewer.picture(), plain)

    def test_points_are_drawn_picked_and_hidden(self) -> None:
        viewer = self.show({"seeds": {"op": "phyllotaxis", "count": 1}})
        self.assertEqual(viewer.picture().hue(*MIDDLE), "gb")
        self.assertEqual(viewer.pick(MIDDLE)[:2], ["Point 0", "of seeds"])
        viewer.ask("#inputs input", "click()")
        self.assertEqual(viewer.picture().places(), {})

    def test_names_stay_text(self) -> None:
        name = "</script><!--<b id=bold>{scene} \"é' &amp;"
        viewer = self.show({name: BALL})
        self.assertEqual(viewer.text("#inputs label").strip(), name)
        self.assertEqual(viewer.pick(MIDDLE)[1], f"of {name}")
        self.assertEqual(viewer.browser.evaluate("document.querySelectorAll('b').length"), 0)

    def test_the_page_says_when_it_is_thinned(self) -> None:
        ball = {"ball": {"op": "geodesic", "subdivisions": 6}}
        self.assertEqual(self.show(ball).text("#thinned"), "")
        viewer = self.show(ball, budget=2000)
        self.assertIn("thinned for display", viewer.text("#thinned"))
        self.assertIn("thinned from 81,920", viewer.text("#inputs"))
        self.assertEqual(viewer.picture().hue(*MIDDLE), "gb")

    def test_an_empty_input_is_named_so(self) -> None:
        (self.folder / "empty.off").write_text("OFF\n0 0 0\n")
        viewer = self.show({"nothing": {"op": "read_mesh", "path": "empty.off"}})
        self.assertEqual(viewer.text("#status"), "The inputs are empty.")


if __name__ == "__main__":
    unittest.main()
