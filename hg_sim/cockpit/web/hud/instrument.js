/** The face of the flight instrument, which is both on the bar and an overlay. */

import { newPen } from "../dom.js";
import { clamp } from "../scalars.js";

const [WIDTH, HEIGHT] = [300, 380];
const SCALE_MS = 5;
const KMH_PER_MS = 3.6;
const INK = "#14201a";

/** @param {number} rateMs */
function signed(rateMs) {
  const size = Math.abs(rateMs).toFixed(1);
  return size === "0.0" ? size : `${rateMs < 0 ? "\u2212" : "+"}${size}`;
}

export class Instrument {
  #pen = newPen(WIDTH, HEIGHT);
  canvas = this.#pen.canvas;

  /** @param {Status} status */
  show(status) {
    this.#pen.fillStyle = "#dbe4d3";
    this.#pen.fillRect(0, 0, WIDTH, HEIGHT);
    this.#column(status.climb_ms, status.average_ms);
    const readings = {
      "vario m/s": signed(status.climb_ms),
      average: signed(status.average_ms),
      "altitude m": status.altitude_m.toFixed(0),
      "air km/h": (status.airspeed_ms * KMH_PER_MS).toFixed(0),
      "ground km/h": (status.groundspeed_ms * KMH_PER_MS).toFixed(0),
    };
    const [vario, average, altitude, air, ground] = Object.entries(readings);
    this.#reading(vario, 288, 26, 76);
    this.#reading(average, 288, 128, 46);
    this.#reading(altitude, 288, 208, 62);
    this.#reading(air, 164, 304, 48);
    this.#reading(ground, 288, 304, 48);
    this.canvas.ariaLabel = Object.entries(readings).flat().join(" ");
  }

  /**
   * @param {number} climbMs
   * @param {number} averageMs
   */
  #column(climbMs, averageMs) {
    const pen = this.#pen;
    const y = (/** @type {number} */ rateMs) =>
      HEIGHT / 2 - (clamp(rateMs, -SCALE_MS, SCALE_MS) / SCALE_MS) * (HEIGHT / 2 - 14);
    pen.fillStyle = "#c3cebb";
    pen.fillRect(12, y(SCALE_MS), 38, y(-SCALE_MS) - y(SCALE_MS));
    pen.fillStyle = climbMs > 0 ? "#15803d" : "#b3261e";
    pen.fillRect(12, y(0), 38, y(climbMs) - y(0));
    pen.fillStyle = INK;
    for (let rateMs = -SCALE_MS; rateMs <= SCALE_MS; rateMs++) {
      pen.fillRect(12, y(rateMs) - 1, rateMs ? 12 : 38, rateMs ? 2 : 3);
    }
    pen.fill(new Path2D(`M 50 ${y(averageMs)} l 14 -9 v 18 z`));
  }

  /**
   * @param {[string, string]} reading its name and its value
   * @param {number} right
   * @param {number} top
   * @param {number} size
   */
  #reading([name, value], right, top, size) {
    const pen = this.#pen;
    pen.textAlign = "right";
    pen.fillStyle = "#46554b";
    pen.font = "17px system-ui, sans-serif";
    pen.fillText(name, right, top);
    pen.fillStyle = INK;
    pen.font = `bold ${size}px system-ui, sans-serif`;
    pen.fillText(value, right, top + size * 0.92, 210);
  }
}
