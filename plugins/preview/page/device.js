/**
 * @typedef {import("shaders").Shaders} Shaders
 * @typedef {Record<string, number | boolean | number[] | WebGLTexture>} Uniforms
 * @typedef {{handle: WebGLProgram, uniforms: {name: string, type: number, at: WebGLUniformLocation | null}[]}} Program
 */

/** @type {<T>(made: T | null) => T} */
function required(made) {
  if (made === null) throw new Error("the graphics driver has stopped");
  return made;
}

/** Wraps WebGL 2. Arrays are kept in textures, and draw calls take their uniforms by name. */
export class Device {
  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    const gl = canvas.getContext("webgl2");
    if (!gl) throw new Error("this browser offers no WebGL 2");
    this.gl = gl;
    this.rowBits = Math.floor(Math.log2(Math.min(gl.getParameter(gl.MAX_TEXTURE_SIZE), 16384)));
    /** @type {Map<Shaders, Program>} */
    this.programs = new Map();
  }

  /**
   * Returns a texture that holds words, or vectors of three floats, row after row.
   * @param {Uint32Array | Float32Array} values
   * @returns {WebGLTexture}
   */
  upload(values) {
    const { gl } = this, width = 1 << this.rowBits;
    const [size, stored, format, type] = values instanceof Float32Array
      ? [3, gl.RGB32F, gl.RGB, gl.FLOAT]
      : [1, gl.R32UI, gl.RED_INTEGER, gl.UNSIGNED_INT];
    const count = values.length / size, rows = Math.floor(count / width), rest = count % width;
    if (count > width * width) throw new Error("it is too large for this graphics card; lower the operator’s “budget”");
    const texture = required(gl.createTexture());
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    gl.texStorage2D(gl.TEXTURE_2D, 1, stored, rows > 0 ? width : rest || 1, Math.ceil(count / width) || 1);
    if (rows > 0) gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, width, rows, format, type, values, 0);
    if (rest > 0) gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, rows, rest, 1, format, type, values, rows * width * size);
    return texture;
  }

  /**
   * @param {Shaders} shaders
   * @returns {Program}
   */
  link(shaders) {
    const { gl } = this, handle = required(gl.createProgram());
    const head = `#version 300 es\n#define ROW_BITS ${this.rowBits}\nprecision highp float;\nprecision highp int;\n`;
    for (const type of [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER]) {
      const shader = required(gl.createShader(type));
      gl.shaderSource(shader, head + (type === gl.VERTEX_SHADER ? shaders.vertex : shaders.fragment));
      gl.compileShader(shader);
      if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(`${gl.getShaderInfoLog(shader)}`);
      gl.attachShader(handle, shader);
    }
    gl.linkProgram(handle);
    if (!gl.getProgramParameter(handle, gl.LINK_STATUS)) throw new Error(`${gl.getProgramInfoLog(handle)}`);
    const uniforms = Array.from({ length: gl.getProgramParameter(handle, gl.ACTIVE_UNIFORMS) }, (_, index) => {
      const { name, type } = required(gl.getActiveUniform(handle, index));
      return { name, type, at: gl.getUniformLocation(handle, name) };
    });
    return { handle, uniforms };
  }

  /**
   * @param {Shaders} shaders
   * @param {number} mode
   * @param {number} count So many vertices are drawn.
   * @param {Uniforms} values A uniform that is missing here is set to zero.
   */
  draw(shaders, mode, count, values) {
    if (count === 0) return;
    const { gl } = this, program = this.programs.get(shaders) || this.link(shaders);
    this.programs.set(shaders, program);
    gl.useProgram(program.handle);
    let unit = 0;
    for (const { name, type, at } of program.uniforms) {
      const value = values[name] || 0;
      if (Array.isArray(value)) {
        if (type === gl.FLOAT_MAT4) gl.uniformMatrix4fv(at, false, value);
        else gl.uniform4fv(at, value);
      } else if (value instanceof WebGLTexture) {
        gl.activeTexture(gl.TEXTURE0 + unit);
        gl.bindTexture(gl.TEXTURE_2D, value);
        gl.uniform1i(at, unit);
        ++unit;
      } else if (type === gl.FLOAT) {
        gl.uniform1f(at, Number(value));
      } else if (type === gl.UNSIGNED_INT) {
        gl.uniform1ui(at, Number(value));
      } else {
        gl.uniform1i(at, Number(value));
      }
    }
    gl.drawArrays(mode, 0, count);
  }

  /** Resolves when all that was asked for is drawn. */
  async finished() {
    const { gl } = this, fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl.flush();
    while (fence && gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.UNSIGNALED) {
      await new Promise((resolve) => setTimeout(resolve, 2));
    }
    gl.deleteSync(fence);
  }
}
