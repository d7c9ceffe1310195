"""Times each family of operators on an input and on ten times as much: growth.py WORK_FOLDER

The time is that of the named nodes alone, on one thread. The two sizes take turns, and the best of five runs counts.
"""

import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from bench import report, voxflow
from jobs import Node, chain, op

MEASURE = op("measure")


def rock(scale: int) -> Node:
    return op("noise", size=[256, 256, 128 * scale], period=16)


def mask(scale: int) -> tuple[Node, ...]:
    return rock(scale), op("threshold", min=0)


def ring(scale: int) -> tuple[Node, ...]:
    return op("torus", tube=0.4, segments=round(400 * scale**0.5)), op("triangulate")


def jagged(scale: int) -> tuple[Node, ...]:
    """Returns the nodes of a surface with sharp edges all over."""
    return op("noise", size=[32, 32, 16 * scale], period=12), op("threshold", min=0), op("marching_cubes")


def last(*nodes: Node, then: Node = MEASURE) -> tuple[dict[str, Node], str]:
    """Chains the nodes and the sink `then`. Returns that pipeline, and the name of the last node before the sink."""
    return chain(*nodes, then), f"n{len(nodes) - 1}"


# Each function takes a scale of 1 or 10, and returns the pipeline and the node to time.
FAMILIES: dict[str, Callable[[int], tuple[dict[str, Node], str]]] = {
    "noise": lambda scale: last(rock(scale)),
    "smooth": lambda scale: last(rock(scale), op("smooth", radius_voxels=2)),
    "morphology": lambda scale: last(*mask(scale), op("morphology", mode="close", steps=8)),
    "resample": lambda scale: last(rock(scale), op("resample", voxel_size=0.7)),
    "components": lambda scale: last(*mask(scale), op("components")),
    "marching_cubes": lambda scale: last(
        rock(scale), op("marching_cubes", level=0), then=op("write_mesh", path="a.ply")
    ),
    "to_sdf of a mask": lambda scale: last(*mask(scale), op("to_sdf")),
    "to_sdf of a mesh": lambda scale: last(*ring(scale), op("to_sdf", resolution=round(200 * scale**0.5))),
    "voxelize": lambda scale: last(*ring(scale), op("voxelize", resolution=round(500 * scale ** (1 / 3)))),
    "sample_inside": lambda scale: last(*ring(scale), op("sample_inside", count=200_000 * scale)),
    "repair": lambda scale: last(*ring(scale), op("repair")),
    "bevel": lambda scale: last(*jagged(scale), op("bevel", offset=0.05, segments=2)),
    "slice": lambda scale: last(*ring(scale), op("slice", normal=[0.1, 0.2, 1])),
    "write_mesh, OBJ": lambda scale: last(*ring(scale), op("write_mesh", path="a.obj")),
    "write_volume, VDB": lambda scale: last(rock(scale), op("write_volume", path="a.vdb")),
}


def seconds(nodes: dict[str, Node], timed: str) -> float:
    if nodes[timed]["op"].startswith("write"):
        nodes.popitem()  # A writer is a sink itself, and has no output to measure.
    voxflow(nodes, {}, "--threads", "1")
    return float(report()["nodes"][timed]["seconds"])


def main(work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=work) as folder:
        os.chdir(folder)
        print("| operator | time | on ten times the input |\n|---|---|---|")
        for name, job in FAMILIES.items():
            turns = [(seconds(*job(1)), seconds(*job(10))) for _ in range(5)]
            small, large = (min(times) for times in zip(*turns))
            print(f"| {name} | {1000 * small:.0f} ms | {large / small:.1f}× |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
