"""Checks that the tree keeps the layout of docs/architecture.md. `./dev lint` runs it."""

import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

ROOT = Path(__file__).resolve().parents[1]

# A folder of the framework may include only those before it. The same goes for the SDK's folder of that name.
ORDER = "core volume mesh table geometry vdb loader graph storage distributed runtime cli python".split()
MOST_FILES = 32

# Within the framework, only these may include the headers of a library.
FENCES = {
    "mpi.h": ("framework/distributed/mpi_ranks.cpp",),
    "oneapi/tbb/": ("framework/core/threads.cpp", "framework/cli/", "framework/python/workers.cpp"),
    "pybind11/": ("framework/python/module.cpp",),
    "openvdb/openvdb.h": ("framework/vdb/", "framework/include/voxflow/vdb/"),
    "voxflow/vdb/": ("framework/vdb/", "framework/include/voxflow/vdb/"),
    "muParser": ("framework/core/postfix.cpp",),
}

# These folders have these hashes in git. Each records what a release accepted, so it never changes.
RELEASE_TREES = {
    "tests/release_1": "6ff208491e01d6a56072f46cfd2954aeb59f6874",
    "tests/release_2": "713109816081463547e11c8248c0a9b10601b6e9",
}

INCLUDE = re.compile(r'^\s*#\s*include\s*([<"])([^>"]+)', re.MULTILINE)
# This finds a namespace that is opened at the start of a line, unless it holds just one forward declaration.
NAMESPACE = re.compile(r"^namespace ([\w:]+) \{(?!\s*(?:struct|class) \w+;\s*\})", re.MULTILINE)

Faults = Iterator[str]


def namespace_faults(text: str, allowed: list[str]) -> Faults:
    for name in NAMESPACE.findall(text):
        inner = not name.startswith("voxflow")
        if not inner and not any(name == one or (one != "voxflow" and name.startswith(one + "::")) for one in allowed):
            yield f"opens the namespace {name}, but its folder has {' or '.join(allowed)}"


def sdk_path_faults(included: str) -> Faults:
    if re.fullmatch(r"voxflow/\w+\.hpp", included) and included != "voxflow/voxflow.hpp":
        yield f"includes {included} by its path of release 1; cmake/released_headers.cmake tells the present one"


def framework_faults(path: PurePosixPath, text: str) -> Faults:
    in_sdk = path.parts[1] == "include"
    folder = path.parts[3] if in_sdk else path.parts[1]
    if folder == "voxflow.hpp":
        return
    if folder not in ORDER:
        yield "is in no folder that has a place in the order of includes"
        return
    for bracket, included in INCLUDE.findall(text):
        yield from sdk_path_faults(included)
        for library, owners in FENCES.items():
            if included.startswith(library) and not str(path).startswith(owners):
                yield f"includes {included}, which only {' and '.join(owners)} may"
        if in_sdk and bracket == '"':
            yield f"is in the SDK, but includes the private header {included}"
        elif bracket == '"' or included.startswith("voxflow/"):
            if included.removeprefix("voxflow/").split("/")[0] not in ORDER[: ORDER.index(folder) + 1]:
                yield f"includes {included}, but {folder}/ may include only itself and the folders before it"
    yield from namespace_faults(text, ["voxflow", "voxflow::detail"] + ([] if in_sdk else [f"voxflow::{folder}"]))


def plugin_faults(path: PurePosixPath, text: str) -> Faults:
    plugin = path.parts[1]
    for bracket, included in INCLUDE.findall(text):
        yield from sdk_path_faults(included)
        if bracket == '"' and "/" in included and (not included.startswith(f"{plugin}/") or ".." in included):
            yield f"includes {included}, but a plugin has only the SDK and its own folder"
        if bracket == "<" and (ROOT / "plugins" / included).is_file():
            yield f"includes {included} as though it were a library"
    yield from namespace_faults(text, [f"voxflow::plugins::{plugin}"])


def test_faults(path: PurePosixPath, files: set[PurePosixPath]) -> Faults:
    tested = PurePosixPath(*path.parts[1:]).with_name(path.name.removesuffix("_test.cpp"))
    places = [tested, PurePosixPath("framework/include/voxflow", *tested.parts[1:])]
    if not any(place.with_suffix(suffix) in files for place in places for suffix in (".cpp", ".hpp")):
        yield f"mirrors no source, since there is no {tested}.cpp or .hpp"


def file_faults(path: PurePosixPath, files: set[PurePosixPath]) -> Faults:
    if path.suffix not in (".cpp", ".hpp"):
        return
    if path.parts[0] == "framework":
        yield from framework_faults(path, (ROOT / path).read_text())
    elif path.parts[0] == "plugins":
        yield from plugin_faults(path, (ROOT / path).read_text())
    elif path.parts[:2] in (("tests", "framework"), ("tests", "plugins")) and path.name.endswith("_test.cpp"):
        yield from test_faults(path, files)


def git(*words: str) -> str:
    return subprocess.check_output(["git", *words], cwd=ROOT, text=True)


def tree_faults() -> Faults:
    listed = git("ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")
    files = {PurePosixPath(name) for name in listed if (ROOT / name).is_file()}
    for path in sorted(files):
        yield from (f"{path}: {fault}" for fault in file_faults(path, files))
    for folder, count in sorted(Counter(path.parent for path in files).items()):
        if count > MOST_FILES and not folder.is_relative_to("tests/release_1"):
            yield f"{folder}: holds {count} files, which is more than {MOST_FILES}; give it folders by job"
    for record, tree in RELEASE_TREES.items():
        if git("rev-parse", f"HEAD:{record}").strip() != tree or git("status", "--porcelain", record):
            yield f"{record}: has been changed; if one of its tests fails, mend the product"


if __name__ == "__main__":
    faults = list(tree_faults())
    sys.exit("\n".join(faults) if faults else 0)
