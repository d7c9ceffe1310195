"""Uses each public name of the Python package of release 2, as docs/python.md does. It writes to the current folder."""

import importlib.util
import json
import os
import subprocess
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import voxflow

# Later releases may describe their types otherwise, and this script cannot change with them.
vf: Any = voxflow


def same(found: Any, expected: Any) -> None:
    np.testing.assert_equal(found, expected)


def refused(work: Callable[[], object]) -> None:
    try:
        work()
    except vf.Error:
        return
    raise AssertionError("there was no voxflow.Error")


# The scan is solid, but for two closed pores of 27 and 8 voxels.
array = np.full((10, 12, 14), 200, np.uint8)
array[5:8, 6:9, 7:10] = array[1:3, 1:3, 1:3] = 20
vf.volume(array, spacing=(1, 1, 2), origin=(10, 20, 30), unit="um").write_volume("core.nrrd")

# Operators and nodes
scan = vf.read_volume("core.nrrd")
fill = scan.threshold(min=scan.histogram().facts["otsu"]).fill_holes()
pores = fill.holes.components(min_voxels=8, keep_largest=None).named("pores")
skin = pores.mask.marching_cubes()
saved = skin.write_mesh("pores.ply")
assert Path("pores.ply").is_file()
same(pores.facts["count"], 2)
same(pores.labels[6], array[6] == 20)
for node, kind in (scan, vf.Volume), (skin, vf.Mesh), (pores.table, vf.Table), (saved, vf.Node):
    assert isinstance(node, kind) and isinstance(node, vf.Node)
assert "threshold" in vf.operators() and "min" in vf.threshold.__doc__
for rest in vf.combine(a=fill.filled, b=pores.mask, mode="difference"), fill.filled.combine(pores.mask, "difference"):
    same(np.asarray(rest), array == 200)
cube = vf.operator("shapes:box")(size=2)
for both in vf.merge(cube, cube), vf.merge([cube, cube]):
    same(len(both.vertices), 16)
same(vf.cylinder(from_=(0, 0, 1), to=(0, 0, 3)).measure().facts["min"][2], 1)

# Volumes and arrays
same(np.asarray(scan), array)
same([scan[:4, ::-2, 5], scan[..., 2]], [array[:4, ::-2, 5], array[..., 2]])
same([scan.shape, scan.ndim, len(scan), scan.kind, scan.unit], [(10, 12, 14), 3, 10, "scalar", "um"])
same([scan.spacing, scan.origin, scan.axes], [(1, 1, 2), (10, 20, 30), ((1, 0, 0), (0, 1, 0), (0, 0, 2))])
assert scan.dtype == np.uint8
part = scan.crop(min=(1, 2, 3))
same([part.start, part.origin], [(1, 2, 3), (11, 22, 36)])
bright = vf.volume(array > 100, like=scan)
same([bright.kind, bright.origin, bright.unit], ["mask", scan.origin, "um"])
same([vf.volume(array / 2, kind="sdf").kind, vf.volume(array, kind="labels").kind], ["sdf", "labels"])
same(vf.volume(array[0], spacing=(2, 3), origin=(1, 1)).shape, (1, 12, 14))
same(vf.volume(np.ones((2, 2, 2, 3))).kind, "vector")
assert vf.volume(array.astype(np.float16)).dtype == np.float32
np.save("core.npy", array.astype(">i2"))
same(np.asarray(vf.volume(np.load("core.npy", mmap_mode="r"))), array)
same(np.asarray(pores.labels.calculate("a == 2")).sum(), 8)

# A function, brick by brick
shifted = scan.map(lambda block: np.roll(block, 1, axis=2), halo=(1, 0, 0), brick=8)
same(shifted[..., 1:], array[..., :-1])
inner = scan.map(lambda grey, hole: np.where(hole, grey, 0), fill.holes, halo=1, dtype=np.int32, kind="labels")
same(np.asarray(inner), np.where(array == 20, 20, 0))
assert inner.dtype == np.int32 and inner.kind == "labels"

# Meshes
again = vf.mesh(
    cube.vertices,
    cube.faces,
    vertex_attributes={"height": cube.vertices[:, 2]},
    face_attributes={"side": np.arange(6)},
    corner_attributes={"uv": np.zeros((24, 2))},
    unit="mm",
)
same([again.measure().facts["area"], again.unit], [24, "mm"])
same([again.faces.shape, again.triangles.shape, again.padded_faces.shape], [(6, 4), (12, 3), (30,)])
same(again.vertex_attributes["height"], cube.vertices[:, 2])
same([again.face_attributes["side"], again.corner_attributes["uv"].shape], [np.arange(6), (24, 2)])
same(vf.mesh(cube.vertices, cube.padded_faces).faces, cube.faces)
same(len(vf.mesh(cube.vertices).faces), 0)
sources = Path(__file__).resolve().parents[1] / "release_1/files/sources"
same(vf.read_mesh(sources / "tetrahedron.ply").face_groups["base"], [True, False, False, False])
same(vf.read_mesh(sources / "cloud.ply").vertex_groups["chosen"], [True, False, True])

# Tables
table = pores.table
same([table["voxels"], len(table), table.unit], [[27, 8], 2, "um"])
assert "voxels" in table.columns and list(table) == list(table.keys()) == list(table.columns)
same(vf.table(np.asarray(table))["voxels"], [27, 8])
ranks = vf.table({"label": [1, 2], "rank": [5, 7], "name": ["large", "small"]}, unit="um")
same(pores.labels.paint_labels(ranks, "rank")[1, 1, 1], 7)
if importlib.util.find_spec("pandas"):
    same(vf.table(table.to_pandas().set_index("label"))["label"], [1, 2])

# Pipelines
written = Path("pores.ply").read_bytes()
Path("pores.json").write_text(json.dumps(vf.pipeline(saved, table.write_table("pores.csv"))))
for runner in [sys.executable, "-B", "-m", "voxflow"], [os.path.join(vf.prefix, "bin", "voxflow")]:
    Path("pores.ply").unlink()
    subprocess.run([*runner, "run", "pores.json"], check=True)
    assert Path("pores.ply").read_bytes() == written
same(pores.pipeline()["nodes"]["pores"]["op"], "components")
refused(bright.pipeline)
same(vf.run("porosity", scan="core.nrrd", min_voxels=9)["nodes"]["pores"]["facts"]["count"], 1)
same(vf.run("pores.json", **{"pores.min_voxels": 9})["nodes"]["pores"]["facts"]["count"], 1)
same(vf.run(saved.pipeline())["status"], "ok")

# Options
vf.options(memory="4G")
with vf.options(threads=1, scratch=".", cache="kept", cache_size="8M", plugin_path=["."], sync=False) as options:
    assert isinstance(options, vf.Options)
    same([options.threads, options.memory, options.cache_size, options.sync], [1, 4 << 30, 8 << 20, False])
    same([options.scratch, options.cache], [os.getcwd(), os.path.abspath("kept")])
    same(list(options.plugin_path), [os.getcwd()])
    same(scan.threshold(max=100).components().facts["count"], 2)
same([vf.options().sync, vf.options(memory=None, progress=False).progress], [True, False])

# Errors, warnings and the rest
refused(lambda: scan.threshold(no_such_parameter=1))
refused(lambda: vf.read_volume("absent.nrrd").shape)
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    vf.warn(when=True, message="mind the gap")
assert any(issubclass(one.category, vf.Warning) and "mind the gap" in str(one.message) for one in caught)
assert int(vf.__version__.split(".")[0]) >= 2
assert importlib.util.find_spec("voxflow.stubs")
print("done")
