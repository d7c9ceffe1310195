import { rampColor, shareOf } from "colors";
import { unpack, unpackAttribute, unpackDoubles, unpackFloats } from "unpack";

/** @type {(positions: Float32Array, corners: Uint32Array) => {facets: Float32Array, area: number}} */
function facetsOf(positions, corners) {
  const facets = new Float32Array(corners.length);
  let area = 0;
  for (let first = 0; first < corners.length; first += 3) {
    const a = 3 * corners[first], b = 3 * corners[first + 1], c = 3 * corners[first + 2];
    const ux = positions[b] - positions[a], vx = positions[c] - positions[a];
    const uy = positions[b + 1] - positions[a + 1], vy = positions[c + 1] - positions[a + 1];
    const uz = positions[b + 2] - positions[a + 2], vz = positions[c + 2] - positions[a + 2];
    facets[first] = uy * vz - uz * vy;
    facets[first + 1] = uz * vx - ux * vz;
    facets[first + 2] = ux * vy - uy * vx;
    area += lengthAt(facets, first / 3) / 2;
  }
  return { facets, area };
}

/**
 * Returns the length of one vector of an array.
 * @type {(vectors: Float32Array, index: number) => number}
 */
export function lengthAt(vectors, index) {
  const x = vectors[3 * index], y = vectors[3 * index + 1], z = vectors[3 * index + 2];
  return Math.sqrt(x * x + y * y + z * z);
}

/**
 * Unpacks what it takes to draw a figure.
 * @type {(data: FigureData) => Promise<Figure>}
 */
export async function loadFigure(data) {
  const [positions, corners, dots, diagonals, normal] = await Promise.all([
    unpackFloats(data.positions), unpack(data.corners), unpack(data.dots), unpack(data.diagonals),
    unpackAttribute(data.normal),
  ]);
  let radius = 0;
  for (let vertex = 0; vertex < positions.length / 3; ++vertex) radius = Math.max(radius, lengthAt(positions, vertex));
  radius += data.dot_radius / data.scale;
  return { data, positions, corners, dots, diagonals, normal, radius, ...facetsOf(positions, corners) };
}

/**
 * Returns the colours that a colouring gives to the figure with this index.
 * @type {(scene: SceneData, coloring: ColoringData, index: number) => Promise<Paint>}
 */
export async function loadPaint(scene, { paints, swatches, range, ramp }, index) {
  const paint = paints[index], { plain, domain } = paint, { labels } = scene.figures[index];
  /** @type {(value: number) => number} */
  const colorOf = (value) => {
    if (swatches.length > 0) return swatches[value] ? swatches[value].color : plain;
    return range && !Number.isNaN(value) ? rampColor(ramp, shareOf(value, range)) : scene.no_number;
  };
  const values = await unpackDoubles(paint.values);
  const colors = paint.values ? Uint32Array.from(values, colorOf) : await unpack(paint.colors);
  const none = new Uint32Array(0);
  if (domain !== "label") return { plain, domain, colors, dotColors: domain === "vertex" ? colors : none };
  /** @type {(indices: Packed | null) => Promise<Uint32Array>} */
  const byLabel = async (indices) => (await unpack(indices)).map((label) => colors[label]);
  return {
    plain,
    domain: "face",
    colors: await byLabel(labels && labels.of_triangle),
    dotColors: await byLabel(labels && labels.of_vertex),
  };
}

/**
 * Returns the vertex, triangle or corner whose value a corner takes.
 * @type {(figure: Figure, domain: Domain, corner: number) => number}
 */
export function elementAt(figure, domain, corner) {
  return domain === "corner" ? corner : domain === "face" ? Math.floor(corner / 3) : figure.corners[corner];
}

/**
 * Returns `count` triangles that are spread evenly by area, so a large one comes many times.
 * @type {(figure: Figure, count: number) => Uint32Array}
 */
export function trianglesByArea(figure, count) {
  const chosen = new Uint32Array(count);
  let passed = 0, filled = 0;
  for (let triangle = 0; triangle < figure.corners.length / 3; ++triangle) {
    passed += lengthAt(figure.facets, triangle) / 2;
    while (filled < count && (filled + 0.5) * figure.area <= passed * count) chosen[filled++] = triangle;
  }
  return chosen;
}

/**
 * Returns a layer for each visible figure. The opacity applies to the glass ones, or to all if no glass is visible.
 * @type {(visible: Figure[], opacity: number) => Layer[]}
 */
export function layersOf(visible, opacity) {
  const anyGlass = visible.some((figure) => figure.data.glass);
  return visible.map((figure) => ({ figure, opacity: figure.data.glass || !anyGlass ? opacity : 1 }));
}
