import { elementAt, lengthAt } from "figure";
import { clamp, normalized, plus, times, vectorAt } from "vectors";

const creaseCosine = 0.643;
/** The work at a vertex is quadratic in its triangles, so a vertex with more than this is shaded flat. */
const mostNeighbours = 64;
const mostLines = 100000;

/**
 * Packs a direction into three times ten bits. Returns zero if the vector has no direction.
 * @type {(x: number, y: number, z: number) => number}
 */
function wordOf(x, y, z) {
  const scale = 511 / Math.sqrt(x * x + y * y + z * z);
  if (!(scale > 0 && scale < Infinity)) return 0;
  return (x * scale + 512.5) << 20 | (y * scale + 512.5) << 10 | (z * scale + 512.5);
}

/**
 * Returns the corners sorted by their vertices, and where those of each vertex start.
 * @type {(figure: Figure) => {starts: Uint32Array, around: Uint32Array}}
 */
function cornersByVertex({ positions, corners }) {
  const starts = new Uint32Array(positions.length / 3 + 1), around = new Uint32Array(corners.length);
  for (let corner = 0; corner < corners.length; ++corner) ++starts[corners[corner]];
  for (let vertex = 1; vertex < starts.length; ++vertex) starts[vertex] += starts[vertex - 1];
  for (let corner = 0; corner < corners.length; ++corner) around[--starts[corners[corner]]] = corner;
  return { starts, around };
}

/** @type {(figure: Figure) => Uint32Array} */
function smoothedNormals(figure) {
  const { facets } = figure;
  const { starts, around } = cornersByVertex(figure);
  const words = new Uint32Array(around.length), sizes = new Float32Array(around.length / 3);
  for (let triangle = 0; triangle < sizes.length; ++triangle) sizes[triangle] = lengthAt(facets, triangle);
  for (let vertex = 0; vertex + 1 < starts.length; ++vertex) {
    const begin = starts[vertex], end = starts[vertex + 1];
    if (end - begin > mostNeighbours) continue;
    for (let at = begin; at < end; ++at) {
      const own = around[at] / 3 | 0;
      let x = 0, y = 0, z = 0;
      for (let next = begin; next < end; ++next) {
        const other = around[next] / 3 | 0;
        const dx = facets[3 * other], dy = facets[3 * other + 1], dz = facets[3 * other + 2];
        const agreement = dx * facets[3 * own] + dy * facets[3 * own + 1] + dz * facets[3 * own + 2];
        if (agreement <= creaseCosine * sizes[own] * sizes[other]) continue;
        x += dx;
        y += dy;
        z += dz;
      }
      words[around[at]] = wordOf(x, y, z);
    }
  }
  return words;
}

/**
 * Returns a packed normal for each corner, to shade it as corner_normals.hpp does in a picture. The normals are worked
 * out here because storing them would double the size of the file.
 * @type {(figure: Figure) => Uint32Array}
 */
export function cornerNormals(figure) {
  if (!figure.normal) return smoothedNormals(figure);
  const { domain, values } = figure.normal;
  return figure.corners.map((_, corner) => {
    const first = 3 * elementAt(figure, domain, corner);
    return wordOf(values[first], values[first + 1], values[first + 2]);
  });
}

/**
 * Returns the two ends of a line for each of the figure's own normals, or else for each triangle's normal. If there are
 * very many, it takes an even choice of them.
 * @type {(figure: Figure) => Float32Array}
 */
export function normalLines(figure) {
  const { positions, corners } = figure;
  const { domain, values } = figure.normal || { domain: "face", values: figure.facets };
  const count = values.length / 3, shown = Math.min(count, mostLines);
  const spacing = Math.max(Math.sqrt(figure.area / shown), 3 * figure.data.dot_radius / figure.data.scale);
  const reach = clamp(spacing, 0.01, 0.15);
  /** @type {(corner: number) => Vector} */
  const cornerAt = (corner) => vectorAt(positions, corners[corner]);
  /** @type {(index: number) => Vector} */
  const footOf = (index) => {
    if (domain === "vertex") return vectorAt(positions, index);
    if (domain === "corner") return cornerAt(index);
    return times(plus(plus(cornerAt(3 * index), cornerAt(3 * index + 1)), cornerAt(3 * index + 2)), 1 / 3);
  };
  const ends = new Float32Array(6 * shown);
  for (let line = 0; line < shown; ++line) {
    const index = Math.floor(line * count / shown), foot = footOf(index);
    ends.set(foot, 6 * line);
    ends.set(plus(foot, times(normalized(vectorAt(values, index)), reach)), 6 * line + 3);
  }
  return ends;
}
