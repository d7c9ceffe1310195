"""Runs operators on ten times their input, under a memory limit and on two ranks: sweep.py WORK_FOLDER [ROW...]

Every output of the operator is written. The three runs on the large input must write the same bytes.
"""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from bench import VOXFLOW, Result, voxflow
from jobs import Node, chain, op
from scale import MPIRUN

LIMIT = "200M"
WRITERS = {
    "volume": ("write_volume", "nrrd"),
    "mesh": ("write_mesh", "ply"),
    "table": ("write_table", "csv"),
}


def inputs(scale: int) -> dict[str, dict[str, Node]]:
    """Returns the nodes that make each input file. The last node of each is written."""
    size = [192, 192, 192 * scale]
    rock = op("noise", size=size, period=16)
    grain = op("calculate", expression="30000 + 20000 * a + 2000 * noise(0.9 * x, 0.9 * y, 0.9 * z)", type="uint16")
    pores = [rock, op("threshold", min=0.2), op("components")]
    ring = op("torus", tube=0.4, segments=round(400 * scale**0.5))
    fine = 0.012 / scale**0.5
    return {
        "scan.nrrd": chain(rock, grain),
        "mask.nrrd": chain(rock, op("threshold", min=0)),
        "labels.nrrd": chain(*pores),
        "ring.ply": chain(ring, op("triangulate"), op("normals")),
        "moved.ply": chain(ring, op("transform", translate=0.002)),
        "skin.ply": chain(op("noise", size=[64, 64, 64 * scale], period=16), op("marching_cubes", level=0)),
        "seeds.ply": chain(op("box", size=size, center=[side / 2 for side in size]), op("sample_inside", count=1000)),
        "cores.ply": chain(ring, op("sample_inside", count=100 * scale)),
        "drops.ply": chain(ring, op("sample_inside", count=50_000 * scale)),
        "ring.vdb": chain(ring, op("to_sdf", voxel_size=fine)),
        "wind.vdb": chain(
            op("formula", expression="x", min=-2, max=2, voxel_size=0.1),
            op("calculate", expression="-y, x, 0.1", kind="vector"),
        ),
        "scan.zarr": chain(rock, grain),
        "scan.h5": chain(rock, grain),
        "scan.mrc": chain(rock, grain),
        "scan.vti": chain(rock, grain),
        "ring.3mf": chain(ring),
    }


def on(name: str, sources: dict[str, str], /, **parameters: object) -> Node:
    return op(name, **parameters) | {"in": sources}


def rows(scale: int) -> dict[str, Node]:
    """Returns the node of each row. A source is the name of an input file with `_` for its dot, or one of SHARED."""
    fine = 0.012 / scale**0.5
    nodes = [
        op("denoise", "scan_nrrd", search_voxels=1),
        op("flatten", "scan_nrrd"),
        op("histogram", "scan_nrrd", classes=3),
        op("assess_level", "scan_nrrd", level=30000),
        op("profile", "scan_nrrd"),
        op("resample", "scan_nrrd", voxel_size=2, method="mean"),
        op("derivative", "scan_nrrd", of="gradient"),
        op("to_sdf", "scan_nrrd", level=42000),
        op("distance_transform", "mask_nrrd"),
        op("local_thickness", "mask_nrrd", faces=["z-"]),
        op("envelope", "mask_nrrd", radius=8, faces=["x-", "x+"]),
        op("separate", "mask_nrrd"),
        on("watershed", {"height": "scan_nrrd", "markers": "labels_nrrd"}),
        on("voronoi", {"mask": "mask_nrrd", "points": "seeds_ply"}),
        on("flood_fill", {"mask": "mask_nrrd", "from": "labels_nrrd"}, through="on"),
        op("drainage", "mask_nrrd"),
        op("diffusion", "slab"),
        on("measure_labels", {"labels": "labels_nrrd", "values": "scan_nrrd"}),
        on("select_labels", {"labels": "labels_nrrd", "table": "parts.table"}, where="voxels > 100"),
        on("paint_labels", {"labels": "labels_nrrd", "table": "parts.table"}, expression="voxels"),
        op("label_surfaces", "labels_nrrd"),
        op("tabulate", "parts.table", where="voxels > 100"),
        op("summarize", "parts.table", column="voxels"),
        op("active", "ring_vdb"),
        on("advect", {"volume": "ring_vdb", "velocity": "wind_vdb"}, time=4 * fine),
        op("smooth_sdf", "ring_vdb"),
        op("to_fog", "ring_vdb"),
        op("pack_spheres", "ring_vdb", count=50),
        op("adaptive_mesh", "ring_vdb", adaptivity=0.3),
        op("points_to_sdf", "drops_ply", voxel_size=fine, radius=3 * fine),
        op("thicken", "ring_ply", voxel_size=fine, thickness=4 * fine),
        op("voxelize", "ring_ply", voxel_size=0.02 / scale ** (1 / 3), samples=2),
        op("decimate", "skin_ply", ratio=0.1),
        op("smooth_mesh", "skin_ply"),
        on("sample_volume", {"mesh": "skin_ply", "volume": "scan_nrrd"}),
        on("deviation", {"mesh": "moved_ply", "reference": "ring_ply"}),
        on("transfer_attributes", {"mesh": "moved_ply", "source": "ring_ply"}),
        on("fracture", {"mesh": "ring_ply", "points": "cores_ply"}),
        op("plot", "parts.table", x="voxels", style="histogram", path="out/chart.svg"),
        op("snapshot", ["scan_nrrd", "mask_nrrd"], path="out/slices.png"),
        op("preview", ["scan_nrrd", "labels_nrrd"], path="out/slices.html"),
        op("write_report", ["scan_nrrd", "skin_ply", "parts.table"], path="out/report.html"),
        op("write_grids", ["ring_vdb", "wind_vdb"], names=["surface", "v"], path="out/both.vdb"),
    ]
    copies = {
        f"{suffix} to {suffix}": op("write_volume", f"scan_{suffix}", path=f"out/copy.{suffix}")
        for suffix in ("zarr", "h5", "mrc", "vti")
    }
    copies["3mf to 3mf"] = op("write_mesh", "ring_3mf", path="out/copy.3mf")
    return {node["op"]: node for node in nodes} | copies


SHARED = {
    "parts": op("components", "mask_of_parts"),
    "mask_of_parts": op("threshold", "scan_nrrd", min=38000),
    "slab": op("crop", "mask_nrrd", max=[63, 63, 10**6]),
}


def is_volume(file: str) -> bool:
    return not file.endswith((".ply", ".3mf"))


def with_sources(name: str, nodes: dict[str, Node]) -> dict[str, Node]:
    """Returns a node, and those of the others that it needs."""
    links = nodes[name].get("in", [])
    links = links.values() if isinstance(links, dict) else [links] if isinstance(links, str) else links
    needed = {name: nodes[name]}
    for link in links:
        needed |= with_sources(link.partition(".")[0], nodes)
    return needed


def made_inputs(scale: int) -> dict[str, Node]:
    """Writes the input files, and returns a node that reads each."""
    readers = {}
    for file, nodes in inputs(scale).items():
        path = f"{scale}_{file}"
        writer = op("write_volume" if is_volume(file) else "write_mesh", list(nodes)[-1], path=path)
        voxflow(nodes | {"out": writer}, {}, "--no-sync")
        readers[file.replace(".", "_")] = op("read_volume" if is_volume(file) else "read_mesh", path=path)
    return readers


def checksum_of_outputs() -> str:
    digest = hashlib.sha1()
    for path in sorted(Path("out").rglob("*")):
        # A report says when and how fast it was made.
        if path.is_file() and path.name != "report.html":
            digest.update(path.read_bytes())
    shutil.rmtree("out")
    return digest.hexdigest()


def row(name: str, readers: dict[int, dict[str, Node]], outputs: dict[str, list[dict[str, str]]]) -> list[str]:
    checksums = set()

    def run(scale: int, *options: str, launcher: str = "") -> Result:
        node = rows(scale)[name]
        nodes = with_sources("it", readers[scale] | SHARED | {"it": node})
        for output in outputs[node["op"]]:
            if output["type"] in WRITERS:
                writer, suffix = WRITERS[output["type"]]
                nodes[f"write_{output['name']}"] = op(
                    writer, f"it.{output['name']}", path=f"out/{output['name']}.{suffix}"
                )
        result = voxflow(nodes, {}, "--no-sync", *options, launcher=launcher)
        checksums.add((scale, checksum_of_outputs()))
        return result

    small, large = run(1), run(10)
    try:
        limited = f"{run(10, '--memory', LIMIT).mebibytes:.0f} MiB"
    except subprocess.CalledProcessError:
        limited = "refused"
    shared = run(10, "--threads", "1", launcher=MPIRUN.format(2))
    same = "yes" if len(checksums) == 2 else "**no**"
    growth, ranks = f"{large.seconds / small.seconds:.1f}×", f"{shared.seconds / large.seconds:.1f}×"
    return [name, f"{large.seconds:.2f} s", growth, f"{large.mebibytes:.0f} MiB", limited, ranks, same]


def main(work: Path, names: list[str]) -> None:
    work.mkdir(parents=True, exist_ok=True)
    listing = subprocess.run([VOXFLOW, "ops", "--json"], capture_output=True, check=True).stdout
    outputs = {operator["name"]: operator["outputs"] for operator in json.loads(listing)}
    with tempfile.TemporaryDirectory(dir=work) as folder:
        os.chdir(folder)
        readers = {scale: made_inputs(scale) for scale in (1, 10)}
        print(
            f"| operator | time | of a tenth's | peak | under {LIMIT} | two ranks | same bytes |\n" + "|---" * 7 + "|"
        )
        for name in names or rows(1):
            print("| " + " | ".join(row(name, readers, outputs)) + " |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), sys.argv[2:])
