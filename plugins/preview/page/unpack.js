import { byId } from "dom";

/** @type {(text: string) => Promise<Uint8Array>} */
async function inflate(text) {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let index = 0; index < bytes.length; ++index) bytes[index] = characters.charCodeAt(index);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/**
 * Undoes `packed` of packing.hpp. Returns an empty array for null.
 * @type {(packed: Packed | null) => Promise<Uint32Array>}
 */
export async function unpack(packed) {
  if (!packed) return new Uint32Array(0);
  const planes = await inflate(byId(`array-${packed.number}`, HTMLScriptElement).text);
  const count = planes.length / 4;
  const words = new Uint32Array(count);
  for (let at = 0; at < count; ++at) {
    const folded = planes[at] | planes[count + at] << 8 | planes[2 * count + at] << 16 | planes[3 * count + at] << 24;
    words[at] = (folded >>> 1 ^ -(folded & 1)) + (at < packed.stride ? 0 : words[at - packed.stride]);
  }
  return words;
}

/** @type {(packed: Packed) => Promise<Float32Array>} */
export async function unpackFloats(packed) {
  return new Float32Array((await unpack(packed)).buffer);
}

/** @type {(data: AttributeData | null) => Promise<Attribute | null>} */
export async function unpackAttribute(data) {
  return data && { domain: data.domain, values: await unpackFloats(data.values) };
}
