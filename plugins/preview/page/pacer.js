/** In milliseconds: a whole frame that takes longer makes for drafts, until the view has been still for a while. */
const slowFrame = 80, rest = 250;

/** Draws when something has changed, one frame at a time, so that a slow graphics card never falls behind. */
export class Pacer {
  /**
   * @param {(draft: boolean) => Promise<void>} draw
   * @param {(settled: boolean) => void} tell learns whether the whole, current picture is shown
   */
  constructor(draw, tell) {
    this.draw = draw;
    this.tell = tell;
    this.changedAt = 0;
    /**
     * What the canvas lacks.
     * @type {"nothing" | "detail" | "change"}
     */
    this.lacks = "nothing";
    this.running = false;
    /** The times of the last two whole frames. One alone may be slow by chance. */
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
