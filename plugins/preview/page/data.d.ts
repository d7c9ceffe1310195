// The JSON that page.cpp writes into a page, and the types that the modules share.

type Vector = [number, number, number];
type Domain = "vertex" | "face" | "corner";

/** An array of 32-bit words in the element "array-NUMBER", packed as packing.hpp says. */
interface Packed {
  number: number;
  stride: number;
}

interface AttributeData {
  domain: Domain;
  /** Floats. */
  values: Packed;
}

interface FigureData {
  name: string;
  input_vertices: number;
  input_triangles: number;
  thinned: boolean;
  /** Whether the opacity applies to it. */
  glass: boolean;
  /** A vertex lies at origin + scale * position in the world. */
  origin: Vector;
  scale: number;
  /** In world units. */
  dot_radius: number;
  /** Three floats for each vertex. */
  positions: Packed;
  /** Three vertices for each triangle. */
  corners: Packed;
  /** The vertices that no triangle uses. */
  dots: Packed;
  /** For each triangle, bit i says that the side opposite corner i lies inside a polygon. Null without polygons. */
  diagonals: Packed | null;
  /** Numbers in the input, each a low and a high word. Those of faces are null without polygons. */
  input_vertex: Packed;
  input_triangle: Packed;
  input_face: Packed | null;
  normal: AttributeData | null;
  uv: AttributeData | null;
}

/** Colours are 0xRRGGBB. `plain` is for what `colors` does not cover. */
interface PaintData {
  plain: number;
  domain: Domain;
  colors: Packed | null;
}

interface ColoringData {
  name: string;
  /** One for each figure. */
  paints: PaintData[];
  swatches: { name: string; color: string }[];
  range: { low: number; high: number; ramp: string[] } | null;
}

interface SceneData {
  title: string;
  /** Unit vectors: up in the world, to the right in the first view, and towards its eye. */
  zenith: Vector;
  right: Vector;
  back: Vector;
  opacity: number;
  wireframe: boolean;
  coloring: string;
  figures: FigureData[];
  colorings: ColoringData[];
}

interface Attribute {
  domain: Domain;
  values: Float32Array;
}

interface Figure {
  data: FigureData;
  positions: Float32Array;
  corners: Uint32Array;
  dots: Uint32Array;
  diagonals: Uint32Array;
  normal: Attribute | null;
  /** Three floats for each triangle: its normal times twice its area. */
  facets: Float32Array;
  /** Of the surface, and of a ball about the origin that holds all of it, in the units of `positions`. */
  area: number;
  radius: number;
}

interface Paint {
  plain: number;
  domain: Domain;
  colors: Uint32Array;
}

/** A visible figure, and the opacity of its surface. */
interface Layer {
  figure: Figure;
  opacity: number;
}

interface Ray {
  from: Vector;
  /** Of length one. */
  direction: Vector;
}

interface Hit {
  figure: Figure;
  /** Null for a dot. */
  triangle: number | null;
  vertices: number[];
  /** In world units. */
  distance: number;
}

/** What the user has chosen to see. */
interface Look {
  layers: Layer[];
  wireframe: boolean;
  normals: boolean;
  facets: boolean;
  picked: Hit | null;
}

// TypeScript 4.8 does not know this class of the Compression Standard.
declare const DecompressionStream: new (format: "deflate") => TransformStream<Uint8Array, Uint8Array>;
