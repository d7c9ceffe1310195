"""Runs the graphs that release 1 shipped: as the copies in graphs/, which users have, and by their names."""

import csv
import math
import shutil
import unittest
from pathlib import Path

from release_1_support import HERE, RunnerCase, figures

# The scan is solid, but for two closed pores of 8 and 27 voxels and a channel of 80 along z. Those are of 8000 voxels.
PORES = "(x>=3 && x<=4 && y>=3 && y<=4 && z>=3 && z<=4) || (x>=9 && x<=11 && y>=9 && y<=11 && z>=9 && z<=11)"
CHANNEL = "(x>=15 && x<=16 && y>=15 && y<=16)"
PAGE = "page=view.html"


class CopiedGraphsTest(RunnerCase):
    def graph(self, name: str) -> str | Path:
        return HERE / "graphs" / f"{name}.json"

    def run_graph(self, name: str, *settings: str) -> dict[str, str]:
        words = [self.graph(name), *(f"--set={setting}" for setting in settings)]
        done = self.voxflow("run", *words)
        if PAGE in settings:
            self.assertIn(b"<script", (self.folder / "view.html").read_bytes())
            (self.folder / "view.html").unlink()
            # A picture takes seconds to render, so only that of the demo is made. The others are checked.
            self.voxflow("check", *words, "--set=picture=view.png")
        return figures(done)

    def assert_figures(self, found: dict[str, str], tolerance: float = 1e-3, **expected: float) -> None:
        for name, value in expected.items():
            self.assert_close(found[name], value, tolerance, name)

    def column(self, path: str, name: str) -> list[float]:
        return sorted(float(row[name]) for row in csv.DictReader((self.folder / path).read_text().splitlines()))

    def make_volume(self, path: str, expression: str, last: list[int]) -> None:
        nodes = {
            "field": {"op": "formula", "expression": expression, "min": 0, "max": last, "voxel_size": 1},
            "bytes": {"op": "calculate", "in": "field", "expression": "a", "type": "uint8"},
            "write": {"op": "write_volume", "in": "bytes", "path": path},
        }
        self.run_nodes(nodes)

    def make_scan(self) -> None:
        self.make_volume("scan.nrrd", f"{PORES} || {CHANNEL} ? 20 : 200", [19, 19, 19])

    def make_box(self) -> None:
        """Writes a box of 10 by 8 by 6 round the origin."""
        box = {"op": "box", "size": [10, 8, 6]}
        self.run_nodes({"box": box, "write": {"op": "write_mesh", "in": "box", "path": "box.obj"}})

    def test_bucket(self) -> None:
        # A dark line at x = 4 parts the picture, and has 4 by 6 pixels on its left.
        self.make_volume("drawing.png", "x == 4 ? 0 : 100 + y", [9, 5, 0])
        self.assert_figures(
            self.run_graph("bucket", "image=drawing.png", "x=1", "y=2"), seed_grey=102, pixels_painted=24
        )
        self.assert_holds(self.measure("read_volume", "drawing_filled.png"), {"max": 255, "size": [10, 6, 1]})
        found = self.run_graph("bucket", "image=drawing.png", "x=9", "y=2", "tolerance=1", "value=200", "out=b.png")
        self.assert_figures(found, pixels_painted=15)
        self.assert_holds(self.measure("read_volume", "b.png"), {"max": 200})

    def test_demo(self) -> None:
        found = self.run_graph("demo", "size=200")
        # The noise has no closed form. These are the figures of release 1.
        self.assert_figures(found, 0.01, total_porosity_percent=14.738, closed_porosity_percent=0.431)
        self.assert_figures(found, 1, closed_pores=12)
        voxels = self.column("demo_pores/pores.csv", "voxels")
        self.assert_figures(found, closed_pores=len(voxels), closed_porosity_percent=100 * sum(voxels) / 200**3)
        self.assertTrue(self.measure("read_mesh", "demo_pores/pores.ply")["closed"])
        self.assertTrue((self.folder / "demo_pores/pores.png").read_bytes().startswith(b"\x89PNG"))
        self.assertIn(b"<script", (self.folder / "demo_pores/pores.html").read_bytes())

    def test_emitter(self) -> None:
        self.make_box()
        for method in "uniform", "ray":
            self.run_graph("emitter", "mesh=box.obj", "count=2000", "seed=3", f"method={method}", PAGE)
            points = self.measure("read_mesh", "box_emitter.ply")
            self.assert_holds(points, {"vertices": 2000, "faces": 0})
            self.assert_close([points["min"], points["max"]], [[-4.9, -3.9, -2.9], [4.9, 3.9, 2.9]], 0.1001)

    def test_fruit(self) -> None:
        # The melon is a ball of 32 segments and 16 rings, stretched by 1.3.
        found = self.run_graph("fruit", PAGE)
        self.assert_figures(found, whole_triangles=2 * 32 * 15)
        self.assert_close(self.measure("read_mesh", "fruit.glb")["volume"], 5.358, 0.01)
        self.make_box()
        found = self.run_graph("fruit", "mesh=box.obj", "gap=0.2", "out=quarters.ply")
        self.assert_figures(found, whole_triangles=12, quarters_triangles=48, flesh_triangles=16)
        quarters = self.measure("read_mesh", "quarters.ply")
        self.assert_holds(quarters, {"closed": True, "components": 4})
        self.assert_close([quarters["volume"], quarters["max"]], [480, [6, 5, 3]], 1e-4)

    def test_hit_points(self) -> None:
        # A grid of spacing 1.1 has 10 by 8 by 6 rows within the box.
        self.make_box()
        for method in "exact", "normal":
            settings = ["spacing=1.1", f"method={method}", "scale=2", "rotate=0,0,90", "translate=0,0,100"]
            found = self.run_graph("hit_points", "mesh=box.obj", *settings, PAGE)
            self.assert_figures(found, model_faces=6, hit_points=480)
            self.assert_close(self.measure("read_mesh", "box_hit_points.ply")["max"], [7.7, 9.9, 105.5], 1e-4)
        self.assert_figures(self.run_graph("hit_points", "mesh=box.obj"), hit_points=21 * 17 * 13)

    def place_nested_graph(self) -> str:
        """Puts hit_points.json where the pipeline finds it, and returns the name of its node that prints."""
        # The node has another name here, which proves that the copy is used and not the shipped graph.
        copy = Path(shutil.copy(HERE / "graphs/hit_points.json", self.folder))
        copy.write_text(copy.read_text().replace('"say"', '"said_by_the_copy"'))
        return "said_by_the_copy"

    def test_hit_points_as_a_node(self) -> None:
        printer = self.place_nested_graph()
        nodes = {
            "box": {"op": "box", "size": [10, 8, 6]},
            "cloud": {"op": "hit_points.json", "in": "box", "spacing": 1.1},
            "facts": {"op": "measure", "in": "cloud.points"},
        }
        self.run_nodes(nodes, "--report", "report.json")
        report = self.load("report.json")["nodes"]
        self.assertEqual(report["facts"]["facts"]["vertices"], 480)
        self.assertIn(f"cloud.{printer}", report)

    def test_hollow(self) -> None:
        # A wall of 1 leaves a cavity of 8 by 6 by 4 in the box.
        self.make_box()
        settings = ["mesh=box.obj", "wall=1", "voxel_size=0.2"]
        found = self.run_graph("hollow", *settings, PAGE)
        self.assert_figures(found, sealed_cavities=1)
        self.assert_figures(found, 4, volume=288, sealed_volume=192)
        self.assert_figures(found, 1, resin_saved_percent=40)
        self.assert_close(self.column("box_cavities.csv", "volume"), [192], 4)
        shell = self.measure("read_mesh", "box_hollow.stl")
        self.assert_holds(shell, {"closed": True, "components": 2})
        self.assert_close(shell["volume"], 288, 4)
        drained = self.run_graph("hollow", *settings, "drain=0,0,-3")
        self.assert_figures(drained, sealed_cavities=0, sealed_volume=0)
        self.assert_figures(drained, 0.3, volume=float(found["volume"]) - math.pi * 0.75**2)

    def test_isosurface(self) -> None:
        self.make_volume("ball.nrrd", "max(0, 200 - 10 * sqrt((x - 12)^2 + (y - 12)^2 + (z - 12)^2))", [24, 24, 24])
        # Whole numbers are cut towards zero, so the level of 99.5 lies at a radius of 10.
        self.run_graph("isosurface", "scan=ball.nrrd", "level=99.5", "normals=true", PAGE)
        ball = self.measure("read_mesh", "ball_surface.ply")
        self.assert_holds(ball, {"closed": True, "components": 1})
        self.assert_close(ball["volume"], 4 / 3 * math.pi * 1000, 60)
        self.assert_close(ball["center"], [12, 12, 12], 0.01)

    def test_percolation(self) -> None:
        self.make_scan()
        found = self.run_graph("percolation", "scan=scan.nrrd", "out=through.nrrd", "mesh=through.ply", PAGE)
        self.assert_figures(found, percolates=1, total_porosity_percent=1.4375, through_porosity_percent=1)
        self.assert_figures(found, open_porosity_percent=1, closed_porosity_percent=0.4375)
        self.assert_holds(self.measure("read_volume", "through.nrrd"), {"voxels": 80})
        self.assert_holds(self.measure("read_mesh", "through.ply"), {"closed": True, "components": 1})
        found = self.run_graph("percolation", "scan=scan.nrrd", "axis=x", "min=10", "max=30", "connectivity=26")
        self.assert_figures(found, percolates=0, total_porosity_percent=1.4375, through_porosity_percent=0)

    def test_porosity(self) -> None:
        self.make_scan()
        found = self.run_graph("porosity", "scan=scan.nrrd", PAGE)
        self.assertTrue(20 < float(found["level"]) <= 200)
        self.assert_figures(found, total_porosity_percent=1.4375, open_porosity_percent=1)
        self.assert_figures(found, closed_porosity_percent=0.4375, closed_pores=2)
        self.assertEqual(self.column("scan_pores/pores.csv", "voxels"), [8, 27])
        self.assert_holds(self.measure("read_mesh", "scan_pores/pores.ply"), {"closed": True, "components": 2})
        # A cylinder of radius 5 holds 80 voxels of each slice, and only the larger pore.
        found = self.run_graph("porosity", "scan=scan.nrrd", "level=110", "radius=5", "smooth=0.3")
        self.assert_figures(found, level=110, closed_pores=1, total_porosity_percent=100 * 27 / 1600)

    def test_remesh(self) -> None:
        # Two cubes of side 4 overlap by half.
        nodes = {
            "one": {"op": "box", "size": 4},
            "other": {"op": "box", "size": 4, "center": [2, 0, 0]},
            "both": {"op": "merge", "in": ["one", "other"]},
            "write": {"op": "write_mesh", "in": "both", "path": "pair.obj"},
        }
        self.run_nodes(nodes)
        for settings in [PAGE], ["bridge=2", "parts=1"]:
            found = self.run_graph("remesh", "mesh=pair.obj", "resolution=48", *settings)
            self.assert_figures(found, closed=1, shells=1)
            self.assert_figures(found, 1, volume=96)
            skin = self.measure("read_mesh", "pair_remeshed.stl")
            self.assert_figures(found, 0.01, triangles=skin["triangles"], volume=skin["volume"])

    def test_tunnels(self) -> None:
        found = self.run_graph("tunnels", "size=48,48,24", "voxel_size=1", "period=16", PAGE)
        # The noise has no closed form. These are the figures of release 1.
        self.assert_figures(found, 20, cave_volume=6762)
        self.assert_figures(found, 0.5, reachable_percent=95)
        rock = self.measure("read_mesh", "tunnels.glb")
        self.assertTrue(rock["closed"])
        self.assert_close(rock["volume"], 49 * 49 * 25 - float(found["cave_volume"]), 1000)


class ShippedGraphsTest(CopiedGraphsTest):
    def graph(self, name: str) -> str | Path:
        return name

    def place_nested_graph(self) -> str:
        return "say"


if __name__ == "__main__":
    unittest.main()
