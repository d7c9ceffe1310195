"""Times the operators that need distances, on a large volume and round one huge pore: distances.py WORK_FOLDER [OP...]

It needs 12 GB of disk. A memory limit and a second rank must change no byte.
"""

import hashlib
import os
import sys
import tempfile
from pathlib import Path

from bench import made, report, voxflow
from jobs import Node, chain, op
from scale import MPIRUN, mebibytes

OPERATORS = ["distance_transform", "local_thickness", "separate"]
# Each is added to the rock of 512³ voxels. The medial axis of an egg is a sheet, so it has far more balls than a ball.
HUGE_PORES = {
    "ball": "(x - 255.3)^2 + (y - 250.1)^2 + (z - 260.7)^2 < 200^2",
    "egg": "((0.8 * x + 0.6 * y - 354) / 230)^2 + ((0.6 * x - 0.8 * y + 47) / 190)^2 + ((z - 260) / 150)^2 < 1",
}


def job(path: str, operator: str, last: Node) -> dict[str, Node]:
    return chain(op("read_volume", path=path), op("threshold", min=1), op(operator), last)


def seconds_of(path: str, operator: str, *options: str, launcher: str = "", rounds: int = 1) -> float:
    nodes = job(path, operator, op("measure"))
    return min(voxflow(nodes, {}, *options, launcher=launcher).seconds for _ in range(rounds))


def checksum_of(path: str, operator: str, *options: str, launcher: str = "") -> str:
    voxflow(job(path, operator, op("write_volume", path="out.raw")), {}, "--no-sync", *options, launcher=launcher)
    with open("out.raw", "rb") as file:
        checksum = hashlib.file_digest(file, "sha1").hexdigest()
    os.remove("out.raw")
    return checksum


def scale_row(operator: str, small: str, large: str) -> list[str]:
    limit, two_ranks = ["--memory", "1G"], MPIRUN.format(2)
    if checksum_of(large, operator) != checksum_of(large, operator, *limit, launcher=two_ranks):
        sys.exit(f"{operator} gives other bytes on two ranks under a memory limit")
    base, limited = seconds_of(small, operator, rounds=3), seconds_of(large, operator, *limit)
    ranks = report()["ranks"]
    cells = [f"{base:.2f} s", f"{limited:.1f} s", f"{limited / 8 / base:.2f}×"]
    cells += [mebibytes(ranks, "peak_memory_bytes"), mebibytes(ranks, "spilled_bytes")]
    alone, shared = (seconds_of(large, operator, *limit, "--threads", "1", launcher=one) for one in ("", two_ranks))
    return [*cells, f"{shared / alone:.2f}×"]


def with_huge_pore(rock: str, name: str) -> str:
    pore = op("calculate", expression=f"a > 0 || {HUGE_PORES[name]}", kind="mask")
    voxflow(chain(op("read_volume", path=rock), pore, op("write_volume", path=f"{name}.nrrd")), {})
    return f"{name}.nrrd"


def print_row(cells: list[str], is_heading: bool = False) -> None:
    print("| " + " | ".join(cells) + " |" + ("\n" + "|---" * len(cells) + "|" if is_heading else ""), flush=True)


def main(work: Path, operators: list[str]) -> None:
    work.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=work) as folder:
        os.chdir(folder)
        small, large = made(work, "pores512.nrrd"), made(work, "pores1024.nrrd")
        print_row(["operator", "512³", "1024³ in 1G", "for each voxel", "peak", "spilled", "two ranks"], True)
        for operator in operators:
            print_row([operator, *scale_row(operator, small, large)])
        print()
        print_row(["operator", *(f"with a huge {name}" for name in HUGE_PORES)], True)
        paths = [with_huge_pore(small, name) for name in HUGE_PORES]
        for operator in operators:
            base = seconds_of(small, operator, rounds=2)
            print_row([operator, *(f"{seconds_of(path, operator, rounds=2) / base:.1f}×" for path in paths)])


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), sys.argv[2:] or OPERATORS)
