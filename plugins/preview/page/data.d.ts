// This file declares the JSON that page.cpp writes into a page, and the types that the modules share.

type Vector = [number, number, number];
type Domain = "vertex" | "face" | "corner";

/** Refers to an array of 32-bit words in the element "array-NUMBER", which is packed as packing.hpp says. */
interface Packed {
  number: number;
  stride: number;
}

interface AttributeData {
  domain: Domain;
  /** The words are the bits of floats. */
  values: Packed;
}

interface FigureData {
  name: string;
  /** The unit of length is empty if the input has none. */
  unit: string;
  input_vertices: number;
  input_triangles: number;
  thinned: boolean;
  /** The scene's opacity applies only to figures of glass. */
  glass: boolean;
  /** A vertex lies at origin + scale * position in the world. */
  origin: Vector;
  scale: number;
  /** The radius is in world units. */
  dot_radius: number;
  /** Holds three floats for each vertex. */
  positions: Packed;
  /** Holds three vertices for each triangle. */
  corners: Packed;
  /** Dots are the vertices that no triangle uses. */
  dots: Packed;
  /**
   * For each triangle, bit i says that the side opposite corner i lies inside a polygon. It is null if the input has
   * only triangles.
   */
  diagonals: Packed | null;
  /**
   * These give the number that each vertex, each triangle and each triangle's face has in the input, as a low and a
   * high word. `input_face` is null if the input has only triangles.
   */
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
  /** Holds one paint for each figure. */
  paints: PaintData[];
  swatches: { name: string; color: string }[];
  range: { low: number; high: number; unit: string; ramp: string[] } | null;
}

interface SceneData {
  title: string;
  /** These unit vectors point up in the world, to the right in the first view, and towards that view's eye. */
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
  /** Holds three floats for each triangle: its normal times twice its area. */
  facets: Float32Array;
  /** This is the area of the surface, in the units of `positions`. */
  area: number;
  /** A ball of this radius about the origin holds the whole figure, in the units of `positions`. */
  radius: number;
}

interface Paint {
  plain: number;
  domain: Domain;
  colors: Uint32Array;
}

/** A layer is a visible figure, with the opacity of its surface. */
interface Layer {
  figure: Figure;
  opacity: number;
}

interface Ray {
  from: Vector;
  /** The direction has length one. */
  direction: Vector;
}

interface Hit {
  figure: Figure;
  /** The triangle is null if a dot was hit. */
  triangle: number | null;
  vertices: number[];
  /** The distance is in world units. */
  distance: number;
}

/** A look is what the user has chosen to see. */
interface Look {
  layers: Layer[];
  wireframe: boolean;
  normals: boolean;
  facets: boolean;
  picked: Hit | null;
}

// TypeScript 4.8 does not know this class of the Compression Standard.
declare const DecompressionStream: new (format: "deflate") => TransformStream<Uint8Array, Uint8Array>;
