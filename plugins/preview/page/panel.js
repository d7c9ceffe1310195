import { byId, element } from "dom";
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

/** @type {(color: string) => HTMLElement} */
function swatch(color) {
  const made = element("span", [], "swatch");
  made.style.background = color;
  return made;
}

/** @type {(coloring: ColoringData) => HTMLElement[]} */
function legendOf({ swatches, range }) {
  if (range) {
    const bar = element("div", [], "ramp");
    bar.style.background = `linear-gradient(to right, ${range.ramp.join(", ")})`;
    const ends = [range.low, range.high].map(
      (value) => element("span", [`${Number(value.toPrecision(5))} ${range.unit}`.trim()]));
    return [bar, element("div", ends, "ends")];
  }
  const items = swatches.slice(0, mostSwatches).map(({ name, color }) => element("li", [swatch(color), name]));
  if (swatches.length > mostSwatches) items.push(element("li", [`and ${swatches.length - mostSwatches} more`]));
  return items.length > 0 ? [element("ul", items)] : [];
}

/** The panel has the controls beside the view, which hold what the user has chosen, and handles their keys. */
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
      mark: swatch(""),
    }));

    document.title = `${scene.title} · voxflow`;
    byId("title", HTMLElement).textContent = scene.title;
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
    document.addEventListener("keydown", (event) => this.press(event));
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
      const { plain, colors } = coloring.paints[index];
      mark.style.background = `#${plain.toString(16).padStart(6, "0")}`;
      mark.hidden = colors !== null && coloring.name !== "group";
    });
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const step = new Map([["ArrowUp", 10], ["ArrowDown", -10]]).get(event.key);
    const control = new Map([
      ["w", this.wireframe], ["n", this.normals], ["l", this.facets], ["s", this.spin],
      ["f", /** @type {HTMLElement} */ (this.fit)],
    ]).get(event.key.toLowerCase());
    if (step) {
      this.opacity.valueAsNumber = clamp(this.opacity.valueAsNumber + step, 0, 100);
      this.opacity.dispatchEvent(new Event("input", { bubbles: true }));
    } else if (control) {
      control.click();
    } else {
      return;
    }
    event.preventDefault();
  }
}
