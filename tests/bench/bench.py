"""Times whole jobs, file in to file out, beside a peer: bench.py WORK_FOLDER [JOB...]

voxflow is timed as a whole process, and a Python peer from after its imports. The two take turns, the best of
three counts, and both must give the same answer. Memory is the peak resident size.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jobs import INPUTS, JOBS, Job, Node, chain, op

HERE = Path(__file__).resolve().parent
VOXFLOW = str(HERE.parents[1] / "build/bin/voxflow")
PEER_IS_MISSING = 3
# A peer that takes longer than this runs only once.
LONG_SECONDS = 10


@dataclass(order=True)
class Result:
    seconds: float
    mebibytes: float
    answer: int = 0


def timed(command: list[str]) -> tuple[Result, str]:
    """Runs a command, and returns its time and memory with what it printed."""
    start = time.perf_counter()
    done = subprocess.run(["time", "-f", "%M", "-o", "peak", *command], stdout=subprocess.PIPE, text=True, check=True)
    return Result(time.perf_counter() - start, int(Path("peak").read_text()) / 1024), done.stdout


def voxflow(nodes: dict[str, Node], params: dict[str, str], *options: str, launcher: str = "") -> Result:
    Path("job.json").write_text(json.dumps({"voxflow": 1, "params": params, "nodes": nodes}))
    return timed([*launcher.split(), VOXFLOW, "run", "job.json", "--quiet", "--report", "report.json", *options])[0]


def report() -> Any:
    return json.loads(Path("report.json").read_text())


def made(work: Path, name: str) -> str:
    """Returns the path of one of the INPUTS, after making it if it is not there yet."""
    path, maker = work / name, INPUTS[name]
    if path.exists():
        return str(path)
    if isinstance(maker, dict):
        voxflow(maker, {"out": str(path)})
    else:
        timed(["vdb_tool", "-quiet", *(word.replace("${out}", str(path)) for word in maker)])
    return str(path)


def ply_vertices(path: str) -> int:
    with open(path, "rb") as file:
        return int(file.read(1000).partition(b"element vertex")[2].split()[0])


def vdb_voxels(path: str) -> int:
    voxflow(chain(op("read_volume", path=path), op("measure")), {})
    return int(report()["nodes"]["n1"]["facts"]["voxels"])


def ours(job: Job, paths: list[str]) -> Result:
    result = voxflow(job.nodes, dict(zip("abc", paths)))
    node, _, fact = job.answer.partition(".")
    if job.answer == "out.vdb":
        result.answer = vdb_voxels("out.vdb")
    else:
        result.answer = report()["nodes"][node]["facts"][fact] if fact else ply_vertices("out.ply")
    return result


def theirs(name: str, paths: list[str]) -> Result | None:
    """Times the job's peer. Returns None for a Python peer that is not installed."""
    words = JOBS[name].vdb_tool
    if words:
        result = timed(["vdb_tool", "-quiet", "-read", *paths, *words])[0]
        result.answer = vdb_voxels(words[-1]) if words[-1].endswith(".vdb") else ply_vertices(words[-1])
        return result
    try:
        result, printed = timed([sys.executable, "-B", str(HERE / "peers.py"), name, *paths])
    except subprocess.CalledProcessError as error:
        if error.returncode == PEER_IS_MISSING:
            return None
        raise
    result.seconds, result.answer = json.loads(printed)
    return result


def row(work: Path, name: str) -> str:
    """Runs a job and its peer, and returns their row of the table."""
    job = JOBS[name]
    own: list[Result] = []
    peer: list[Result] = []
    for _ in range(3):
        with tempfile.TemporaryDirectory(dir=work) as folder:
            os.chdir(folder)
            paths = [made(work, one) for one in job.inputs]
            own.append(ours(job, paths))
            is_settled = bool(peer) and peer[0].seconds > LONG_SECONDS
            if not is_settled and (other := theirs(name, paths)):
                peer.append(other)
    start = f"| {name} | {min(own).seconds:.2f} s, {min(own).mebibytes:.0f} MiB | {job.peer} |"
    if not peer:
        return start + " not installed | | |"
    our_best, their_best = min(own), min(peer)
    if abs(our_best.answer - their_best.answer) > job.tolerance * their_best.answer:
        sys.exit(f"{name}: the answer is {our_best.answer}, but {job.peer} gives {their_best.answer}")
    ratios = f"{their_best.seconds / our_best.seconds:.1f}× | {our_best.mebibytes / their_best.mebibytes:.2f}"
    return f"{start} {their_best.seconds:.2f} s, {their_best.mebibytes:.0f} MiB | {ratios} |"


def main(work: Path, names: list[str]) -> None:
    if unknown := set(names) - set(JOBS):
        sys.exit(f"there is no job {', '.join(unknown)}; there are {', '.join(JOBS)}")
    work.mkdir(parents=True, exist_ok=True)
    print("| job | voxflow | peer | peer's figures | speed-up | share of its memory |\n|---|---|---|---|---|---|")
    for name in names or JOBS:
        print(row(work, name), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), sys.argv[2:])
