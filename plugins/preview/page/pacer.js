/** If a whole frame takes more milliseconds than this, drafts are drawn while the view changes. */
const slowFrame = 80;
/** A whole frame follows the drafts once the view has been still for so many milliseconds. */
const rest = 250;

/** Draws when something has changed, one frame at a time, so that a slow graphics card never falls behind. */
export class Pacer {
  /**
   * @param {(draft: boolean) => Promise<void>} draw
   * @param {(settled: boolean) => void} tell It is told whether the whole, current picture is shown.
   */
  constructor(draw, tell) {
    this.draw = draw;
    this.tell = tell;
    this.changedAt = 0;
    /**
     * Says what the canvas lacks: nothing, the detail that a draft left out, or the latest change.
     * @type {"nothing" | "detail" | "change"}
     */
    this.lacks = "nothing";
    this.running = false;
    /** Holds the times of the last two whole frames, since one alone may be slow by chance. */
    this.times = [Infinity, Infinity];
  }

  changed() {
    this.changedAt = performance.now();
    this.lacks = "change";
    if (!this.running) this.run();
  }

  async run() {
    this.running = true;
    this.tell(false);
    while (this.lacks !== "nothing") {
      await new Promise(requestAnimationFrame);
      const start = performance.now();
      if (this.lacks === "detail" && start - this.changedAt < rest) continue;
      const draft = this.lacks === "change" && Math.min(...this.times) > slowFrame;
      this.lacks = draft ? "detail" : "nothing";
      await this.draw(draft);
      if (!draft) this.times = [this.times[1], performance.now() - start];
    }
    this.running = false;
    this.tell(true);
  }
}
