import { Camera } from "camera";
import { byId } from "dom";
import { layersOf, loadFigure } from "figure";
import { describe, showDescription } from "inspector";
import { Pacer } from "pacer";
import { Panel } from "panel";
import { pick } from "pick";
import { Renderer } from "renderer";
import { Steering } from "steering";
import { unpack } from "unpack";

/** Joins the controls, the camera and the canvas. */
class Viewer {
  /**
   * @param {SceneData} scene
   * @param {Figure[]} figures
   */
  constructor(scene, figures) {
    const canvas = byId("view", HTMLCanvasElement), panel = new Panel(scene, figures);
    this.panel = panel;
    this.camera = new Camera(scene, figures);
    this.renderer = new Renderer(canvas, figures);
    /**
     * This is the colouring that the renderer was last given.
     * @type {ColoringData | null}
     */
    this.painted = null;
    /** @type {Hit | null} */
    this.picked = null;
    this.pacer = new Pacer((draft) => this.draw(draft), (settled) => canvas.setAttribute("aria-busy", `${!settled}`));

    const changed = () => this.pacer.changed();
    const steering = new Steering(canvas, this.camera, changed, (ray) => this.select(pick(this.layers, ray)));
    panel.spin.addEventListener("input", () => steering.setSpin(panel.spin.checked));
    panel.fit.addEventListener("click", () => {
      this.camera.fit(panel.visible);
      changed();
    });
    for (const type of ["input", "change"]) document.addEventListener(type, changed);
    document.addEventListener("keydown", (event) => {
      if (event.key === "Escape") this.select(null);
    });
    new ResizeObserver(changed).observe(canvas);

    // The browser restores a lost context only if this event is cancelled.
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    canvas.addEventListener("webglcontextrestored", () => {
      this.renderer = new Renderer(canvas, figures);
      this.painted = null;
      changed();
    });
  }

  get layers() {
    return layersOf(this.panel.visible, this.panel.opacity.valueAsNumber / 100);
  }

  /** @param {Hit | null} hit */
  async select(hit) {
    this.picked = hit;
    this.pacer.changed();
    const description = hit && await describe(hit);
    if (this.picked === hit) showDescription(description);
  }

  /** @param {boolean} draft */
  async draw(draft) {
    const { panel } = this, coloring = panel.chosenColoring;
    const paints = coloring === this.painted ? null : await Promise.all(
      coloring.paints.map(async (paint) => ({ ...paint, colors: await unpack(paint.colors) })));
    if (this.renderer.device.gl.isContextLost()) return;
    if (paints) this.renderer.setPaints(paints);
    this.painted = coloring;
    await this.renderer.draw(this.camera, {
      layers: this.layers,
      wireframe: panel.wireframe.checked,
      normals: panel.normals.checked,
      facets: panel.facets.checked,
      picked: this.picked,
    }, draft);
  }
}

async function start() {
  const status = byId("status", HTMLElement);
  window.addEventListener("unhandledrejection", ({ reason }) => {
    status.textContent = `The scene cannot be shown: ${reason.message}.`;
  });
  /** @type {SceneData} */
  const scene = JSON.parse(byId("scene", HTMLScriptElement).text);
  const figures = await Promise.all(scene.figures.map(loadFigure));
  new Viewer(scene, figures).pacer.changed();
  status.textContent = figures.some((figure) => figure.positions.length > 0) ? "" : "The inputs are empty.";
}

start();
