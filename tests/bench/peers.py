"""Each job as a careful user of its peer would write it: peers.py JOB INPUT... prints [seconds, answer].

A job imports what it needs and returns the work, so that only the work is timed.
"""

import json
import sys
import time
from typing import Any, Callable

PEER_IS_MISSING = 3

try:
    import numpy as np
except ImportError:
    sys.exit(PEER_IS_MISSING)

Work = Callable[[], Any]
TRIANGLE = np.dtype([("count", "u1"), ("vertices", "<i4", 3)])


def read_nrrd(path: str) -> Any:
    with open(path, "rb") as file:
        fields = dict(line.decode().strip().partition(": ")[::2] for line in iter(file.readline, b"\n"))
        samples = np.fromfile(file, {"uint8": "u1", "float": "<f4"}[fields["type"]])
    return samples.reshape([int(size) for size in reversed(fields["sizes"].split())])


def write_ply(path: str, points: Any, corners: Any) -> int:
    faces = np.empty(len(corners) // 3, TRIANGLE)
    faces["count"], faces["vertices"] = 3, np.reshape(corners, (-1, 3))
    lines = ["ply", "format binary_little_endian 1.0", f"element vertex {len(points)}"]
    lines += [f"property float {axis}" for axis in "xyz"]
    lines += [f"element face {len(faces)}", "property list uchar int vertex_indices", "end_header\n"]
    with open(path, "wb") as file:
        file.write("\n".join(lines).encode())
        points.astype("<f4", copy=False).tofile(file)
        faces.tofile(file)
    return len(points)


def flying_edges() -> Callable[[Any, float], int]:
    from vtkmodules import vtkCommonCore, vtkCommonDataModel, vtkFiltersCore
    from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy

    vtkCommonCore.vtkSMPTools.SetBackend("TBB")

    def contour(samples: Any, level: float) -> int:
        image, edges = vtkCommonDataModel.vtkImageData(), vtkFiltersCore.vtkFlyingEdges3D()
        image.SetDimensions(*reversed(samples.shape))
        image.GetPointData().SetScalars(numpy_to_vtk(samples.ravel()))
        edges.SetInputData(image)
        edges.SetValue(0, level)
        edges.ComputeNormalsOff()
        edges.ComputeScalarsOff()
        edges.Update()
        points, faces = edges.GetOutput().GetPoints().GetData(), edges.GetOutput().GetPolys().GetConnectivityArray()
        return write_ply("peer.ply", vtk_to_numpy(points), vtk_to_numpy(faces))

    return contour


def porosity(path: str) -> Work:
    import fill_voids

    contour = flying_edges()

    def work() -> int:
        solid = read_nrrd(path)
        holes = fill_voids.fill(solid.T).T
        holes ^= solid
        return contour(holes, 0.5)

    return work


def flood(path: str) -> Work:
    import fill_voids

    return lambda: np.count_nonzero(fill_voids.fill(read_nrrd(path).T, in_place=True))


def label(path: str) -> Work:
    import SimpleITK

    def work() -> Any:
        labelling = SimpleITK.ConnectedComponentImageFilter()
        labelling.Execute(SimpleITK.ReadImage(path) < 1)
        return labelling.GetObjectCount()

    return work


def label_static(path: str) -> Work:
    from scipy import ndimage

    return lambda: np.count_nonzero(np.bincount(ndimage.label(read_nrrd(path))[0].ravel())[1:] >= 1000)


def isosurface(path: str) -> Work:
    contour = flying_edges()
    return lambda: contour(read_nrrd(path), 0.125)


if __name__ == "__main__":
    try:
        prepared = globals()[sys.argv[1]](*sys.argv[2:])
    except ImportError:
        sys.exit(PEER_IS_MISSING)
    start = time.perf_counter()
    answer = int(prepared())
    print(json.dumps([time.perf_counter() - start, answer]))
