"""Times the porosity job on large volumes, under a memory limit and over MPI: scale.py WORK_FOLDER

It needs 10 GB of disk. Any number of ranks must find the same pores.
"""

import filecmp
import os
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from bench import made, report, voxflow
from jobs import Node, chain, op

MPIRUN = (
    "mpirun --allow-run-as-root --oversubscribe --bind-to none"
    " --mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo -n {}"
)


def porosity(source: Node, level: float, *options: str, ranks: int = 1, rounds: int = 2) -> tuple[float, Any]:
    """Runs the job, and returns the best time of the whole process in seconds, and the report of each rank."""
    nodes = chain(source, op("threshold", min=level), op("fill_holes")) | {
        "pores": op("components") | {"in": "n2.holes"},
        "table": op("write_table", path="pores.csv") | {"in": "pores.table"},
        "skin": op("marching_cubes") | {"in": "n2.holes"},
        "mesh": op("write_mesh", path="pores.ply") | {"in": "skin"},
    }
    launcher = MPIRUN.format(ranks) if ranks > 1 else ""
    seconds = []
    for _ in range(rounds):
        seconds.append(voxflow(nodes, {}, *options, launcher=launcher).seconds)
        os.remove("pores.ply")
    return min(seconds), report()["ranks"]


def mebibytes(ranks: Any, key: str, join: Any = max) -> str:
    return f"{join(rank[key] for rank in ranks) / 2**20:.0f} MiB"


def print_limited(kind: str, level: float, sources: dict[int, Node]) -> None:
    """Prints a row for each source, whose key is its side in voxels. Those past 1024³ run under a memory limit."""
    per_voxel = []
    for side, source in sources.items():
        limit = ["--memory", "1G"] if side > 1024 else []
        seconds, ranks = porosity(source, level, *limit)
        per_voxel.append(seconds / side**3)
        cells = [f"{kind}, {side}³", " ".join(limit[1:]), f"{seconds:.2f} s", f"{per_voxel[-1] / per_voxel[0]:.2f}×"]
        cells += [mebibytes(ranks, "peak_memory_bytes"), mebibytes(ranks, "spilled_bytes")]
        print("| " + " | ".join(cells) + " |", flush=True)


def print_shared(source: Node) -> None:
    """Prints the table of the job on 1 to 8 ranks, with one thread each."""
    print("\n| ranks | time | of one rank's | peak of a rank | sent by all | merged on each |\n" + "|---" * 6 + "|")
    times = []
    for count in 1, 2, 4, 8:
        seconds, ranks = porosity(source, 1, "--threads", "1", ranks=count, rounds=2 if count <= 2 else 1)
        times.append(seconds)
        if count == 1:
            shutil.copy("pores.csv", "alone.csv")
        if not filecmp.cmp("pores.csv", "alone.csv", shallow=False):
            sys.exit(f"{count} ranks find other pores than one")
        cells = [str(count), f"{seconds:.2f} s", f"{seconds / times[0]:.2f}×", mebibytes(ranks, "peak_memory_bytes")]
        cells += [mebibytes(ranks, "sent_bytes", sum), mebibytes(ranks, "merged_bytes")]
        print("| " + " | ".join(cells) + " |", flush=True)


def main(work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=work) as folder:
        os.chdir(folder)
        names = {1024: "rock.nrrd", 2048: "rock2048.nrrd"}
        files = {side: op("read_volume", path=made(work, name)) for side, name in names.items()}
        os.sync()
        print("| source | limit | time | for each voxel | peak | spilled |\n" + "|---" * 6 + "|")
        print_limited("file", 1, files)
        print_limited("noise", -0.22, {side: op("noise", size=side, period=48, octaves=2) for side in (1024, 4096)})
        print_shared(files[2048])


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
