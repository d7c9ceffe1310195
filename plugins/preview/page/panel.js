import { rampLegend } from "colors";
import { guardSlider } from "controls";
import { byId, cssColor, element, swatch } from "dom";
import { clamp } from "vectors";

const mostSwatches = 200;

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(figure: Figure) => string} */
function summaryOf({ data, corners, dots }) {
  const parts = [];
  if (corners.length > 0) parts.push(counted(corners.length / 3, "triangle"));
  if (dots.length > 0) parts.push(counted(dots.length, "point"));
  if (data.thinned) parts.push(`thinned from ${(data.input_triangles || data.input_vertices).toLocaleString("en")}`);
  return parts.join(", ") || "empty";
}

/** @type {(coloring: ColoringData) => HTMLElement[]} */
function legendOf({ quantity, unit, swatches, range, ramp }) {
  if (range) return rampLegend(quantity, unit, range, ramp);
  const items = swatches.slice(0, mostSwatches).map(({ name, color }) => element("li", [swatch(color), name]));
  if (swatches.length > mostSwatches) items.push(element("li", [`and ${swatches.length - mostSwatches} more`]));
  return items.length > 0 ? [element("ul", items)] : [];
}

/** The panel has the controls beside the view, which hold what the user has chosen. */
export class Panel {
  /**
   * @param {SceneData} scene
   * @param {Figure[]} figures
   */
  constructor(scene, figures) {
    this.scene = scene;
    this.coloring = byId("coloring", HTMLSelectElement);
    this.opacity = byId("opacity", HTMLInputElement);
    this.wireframe = byId("wireframe", HTMLInputElement);
    this.normals = byId("normals", HTMLInputElement);
    this.facets = byId("facets", HTMLInputElement);
    this.spin = byId("spin", HTMLInputElement);
    this.fit = byId("fit", HTMLButtonElement);
    this.inputs = figures.map((figure) => ({
      figure,
      box: Object.assign(element("input", []), { type: "checkbox", checked: true }),
      mark: swatch(0),
    }));

    byId("thinned", HTMLElement).hidden = !figures.some((figure) => figure.data.thinned);
    byId("inputs", HTMLElement).append(...this.inputs.map(({ figure, box, mark }) =>
      element("li", [element("label", [box, mark, figure.data.name]), element("small", [summaryOf(figure)])])));
    this.coloring.append(...scene.colorings.map(({ name }) => element("option", [name])));
    this.coloring.selectedIndex = scene.colorings.findIndex(({ name }) => name === scene.coloring);
    this.opacity.valueAsNumber = Math.round(100 * scene.opacity);
    this.wireframe.checked = scene.wireframe;

    this.showOpacity();
    this.showLegend();
    this.opacity.addEventListener("input", () => this.showOpacity());
    this.coloring.addEventListener("change", () => this.showLegend());
    guardSlider(this.opacity);
  }

  get visible() {
    return this.inputs.filter(({ box }) => box.checked).map(({ figure }) => figure);
  }

  get chosenColoring() {
    return this.scene.colorings[this.coloring.selectedIndex];
  }

  showOpacity() {
    byId("opacity-text", HTMLElement).textContent = `${this.opacity.value}%`;
  }

  showLegend() {
    const coloring = this.chosenColoring;
    byId("legend", HTMLElement).replaceChildren(...legendOf(coloring));
    this.inputs.forEach(({ mark }, index) => {
      const { plain, colors, values } = coloring.paints[index];
      mark.style.background = cssColor(plain);
      mark.hidden = (colors || values) !== null && coloring.name !== "group";
    });
  }

  /** @param {number} step It is in percent. */
  changeOpacity(step) {
    this.opacity.valueAsNumber = clamp(this.opacity.valueAsNumber + step, 0, 100);
    this.opacity.dispatchEvent(new Event("input", { bubbles: true }));
  }
}
