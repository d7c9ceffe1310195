// This file declares the JSON that data/describing.cpp writes into a page, and the types that the modules share.

type Vector = [number, number, number];
type Domain = "vertex" | "face" | "corner";

/** Refers to an array of 32-bit words in the element "array-NUMBER", which is packed as data/packing.hpp says. */
interface Packed {
  number: number;
  stride: number;
}

/** Refers to the samples of a volume, which are packed in `pieces` elements from "array-NUMBER" on. */
interface PackedSamples {
  number: number;
  pieces: number;
  type: "uint8" | "int8" | "uint16" | "int16" | "uint32" | "int32" | "uint64" | "int64" | "float32" | "float64";
  count: number;
}

interface ValueRange {
  low: number;
  high: number;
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
  /**
   * `values` holds the labels that occur, as doubles. The others give the index among those of each triangle's label,
   * and of each vertex's if there are dots.
   */
  labels: { values: Packed; of_triangle: Packed; of_vertex: Packed | null } | null;
  normal: AttributeData | null;
  uv: AttributeData | null;
}

/**
 * Colours are 0xRRGGBB. The elements of the domain have either colours or values, and `plain` is for all else. A value
 * is a double, which gives a place on the ramp or the index of a swatch.
 */
interface PaintData {
  plain: number;
  domain: Domain | "label";
  colors: Packed | null;
  values: Packed | null;
}

interface ColoringData {
  name: string;
  /** These say what the values are. The unit may be empty. */
  quantity: string;
  unit: string;
  /** Holds one paint for each figure. */
  paints: PaintData[];
  swatches: { name: string; color: number }[];
  range: ValueRange | null;
  ramp: number[];
}

interface SceneData {
  /** These unit vectors point up in the world, to the right in the first view, and towards that view's eye. */
  zenith: Vector;
  right: Vector;
  back: Vector;
  opacity: number;
  wireframe: boolean;
  coloring: string;
  no_number: number;
  figures: FigureData[];
  colorings: ColoringData[];
}

/** A sampling has `count` voxels along each axis, which start at `first` and are `step` apart. */
interface Sampling {
  first: Vector;
  step: Vector;
  count: Vector;
}

interface VolumeData {
  name: string;
  kind: "scalar" | "sdf" | "mask" | "labels";
  /** As an overlay, the volume has this opacity at first, and spans the ramp with this range if it has one. */
  opacity: number;
  range: ValueRange | null;
  /** Holds the samples of each sampling, x fastest. */
  samples: PackedSamples[];
  /** The labels and the values are doubles. A column has a value for each label. */
  labels: Packed | null;
  columns: { name: string; unit: string; values: Packed }[];
}

/** These are the colours of scene/shading.hpp. A label has the one whose index is its remainder. */
interface Palette {
  ramp: number[];
  no_number: number;
  empty: number;
  inside: number[];
  outside: number[];
  tint: number;
  labels: number[];
  label_tints: number[];
}

interface StackData {
  /** These give the bounds, in voxels. */
  first: Vector;
  size: Vector;
  /** Voxel zero lies at the origin, and each axis is the step to the next voxel. */
  origin: Vector;
  axes: Vector[];
  unit: string;
  at: Vector;
  window: ValueRange;
  palette: Palette;
  /** The first spans the bounds, and each of the others is a finer slice. There are none if the bounds are empty. */
  samplings: Sampling[];
  /** All but the first are overlays. */
  layers: VolumeData[];
}

interface PageData {
  title: string;
  scene: SceneData | null;
  stack: StackData | null;
}

type Samples =
  | Uint8Array | Int8Array | Uint16Array | Int16Array | Uint32Array | Int32Array
  | BigUint64Array | BigInt64Array | Float32Array | Float64Array;

interface Volume {
  data: VolumeData;
  samples: Samples[];
  labels: Float64Array;
  columns: Float64Array[];
}

/** These are the choices that give a slice its colours. */
interface SliceLook {
  window: ValueRange;
  overlay: Volume | null;
  opacity: number;
  outline: boolean;
}

/** A place in a view is measured from its middle, to the right and up, in halves of its shorter side. */
interface Place {
  x: number;
  y: number;
}

/** This is what a pointer can steer, by distances in the units of a place. A drag moves what cannot be turned. */
interface Steerable {
  move(x: number, y: number): void;
  zoom(factor: number, x: number, y: number): void;
  turn?(x: number, y: number): void;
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
  /** Holds a colour for each vertex, or is empty if the dots are plain. */
  dotColors: Uint32Array;
}

/** A layer is a visible figure, with the opacity of its surface. */
interface Layer {
  figure: Figure;
  opacity: number;
}

interface Ray {
  /** The ray comes from the eye, but counts only from the nearest depth that is drawn. */
  eye: Vector;
  from: Vector;
  /** The direction has length one. */
  direction: Vector;
}

interface Hit {
  figure: Figure;
  /** The triangle is null if a dot was hit. */
  triangle: number | null;
  vertices: number[];
  /** These are the vertices' shares in the point that was hit. */
  weights: number[];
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
  /** This is the least and the greatest corner of the box round the picked part, in the units of its positions. */
  box: Vector[] | null;
}

// TypeScript 4.8 does not know this class of the Compression Standard.
declare const DecompressionStream: new (format: "deflate") => TransformStream<Uint8Array, Uint8Array>;
