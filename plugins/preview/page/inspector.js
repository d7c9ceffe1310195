import { byId, element } from "dom";
import { elementAt } from "figure";
import { unpack, unpackAttribute } from "unpack";
import { clamp, plus, times, vectorAt } from "vectors";

/** @typedef {{vertices: Uint32Array, triangles: Uint32Array, faces: Uint32Array, uv: Attribute | null}} Details */

/** @type {Map<Figure, Details>} */
const unpacked = new Map();

/**
 * Returns the arrays that only a click needs. They are unpacked when a figure is first clicked.
 * @type {(figure: Figure) => Promise<Details>}
 */
async function detailsOf(figure) {
  const { data } = figure;
  const details = unpacked.get(figure) || {
    vertices: await unpack(data.input_vertex),
    triangles: await unpack(data.input_triangle),
    faces: await unpack(data.input_face),
    uv: await unpackAttribute(data.uv),
  };
  unpacked.set(figure, details);
  return details;
}

/** @type {(words: Uint32Array, index: number) => number} */
const numberAt = (words, index) => words[2 * index] + words[2 * index + 1] * 2 ** 32;

/**
 * Formats a number with only those digits that are right, given that it is known to a millionth of `scale`.
 * @type {(value: number, scale: number) => string}
 */
function rounded(value, scale) {
  const digits = Math.floor(Math.log10(Math.abs(value))) - Math.floor(Math.log10(scale)) + 7;
  return digits < 1 ? "0" : String(Number(value.toPrecision(clamp(digits || 1, 1, 17))));
}

/**
 * @typedef {{title: string, note: string, rows: string[][]}} Description
 * @type {(hit: Hit) => Promise<Description>}
 */
export async function describe({ figure, triangle, vertices }) {
  const { data } = figure, details = await detailsOf(figure);
  const uv = details.uv && (triangle !== null || details.uv.domain === "vertex") ? details.uv : null;
  const rows = vertices.map((vertex, which) => {
    const place = plus(data.origin, times(vectorAt(figure.positions, vertex), data.scale));
    const row = [String(numberAt(details.vertices, vertex)), ...place.map((value) => rounded(value, data.scale))];
    if (!uv) return row;
    const at = triangle === null ? vertex : elementAt(figure, uv.domain, 3 * triangle + which);
    return [...row, ...[0, 1].map((axis) => rounded(uv.values[2 * at + axis], 1))];
  });
  const face = triangle !== null && data.input_face ? `, in face ${numberAt(details.faces, triangle)}` : "";
  const merged = data.thinned && data.input_triangles > 0 ? "; thinned, so each corner is the mean of several" : "";
  const axes = ["x", "y", "z"].map((axis) => (data.unit ? `${axis} (${data.unit})` : axis));
  return {
    title: triangle === null ? `Point ${rows[0][0]}` : `Triangle ${numberAt(details.triangles, triangle)}${face}`,
    note: `of ${data.name}${merged}`,
    rows: [["vertex", ...axes, ...(uv ? ["u", "v"] : [])], ...rows],
  };
}

/**
 * Fills the box that describes what was clicked, or hides it if the description is null.
 * @type {(description: Description | null) => void}
 */
export function showDescription(description) {
  byId("picked", HTMLElement).hidden = !description;
  if (!description) return;
  byId("picked-title", HTMLElement).textContent = description.title;
  byId("picked-note", HTMLElement).textContent = description.note;
  byId("picked-corners", HTMLElement).replaceChildren(...description.rows.map(
    (row, index) => element("tr", row.map((cell) => element(index === 0 ? "th" : "td", [cell])))));
}
