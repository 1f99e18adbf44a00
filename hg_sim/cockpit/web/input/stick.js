/** A gamepad, or a bar that is a USB joystick. */

import { preferences } from "../preferences.js";
import { clamp } from "../scalars.js";

/**
 * Which of the device's axes it is, and what that reads at -1, 0 and +1.
 * @typedef {{index: number, low: number, centre: number, high: number}} Axis
 * @typedef {{pitch: Axis, roll: Axis}} Calibration
 * @typedef {Record<"rest" | "pushed" | "pulled" | "left" | "right", readonly number[]>} Poses
 */

/** @type {Calibration} */
const UNCALIBRATED = {
  pitch: { index: 1, low: 1, centre: 0, high: -1 },
  roll: { index: 0, low: -1, centre: 0, high: 1 },
};
const LEAST_TRAVEL = 0.05;
const RUN_BUTTON = 0;
const REST_KEY = "hg_sim.rest";

/** The first with two axes. A browser lists a device only once one of its controls has moved. */
export function connectedPad() {
  // The function is missing on a page that is not served from this machine, in some browsers.
  return navigator.getGamepads?.().find((pad) => pad && pad.axes.length >= 2) ?? undefined;
}

/**
 * Throws an Error that says what to do differently.
 * @param {Poses} poses
 * @returns {Calibration}
 */
export function calibrationOf({ rest, pushed, pulled, left, right }) {
  /** @type {(name: string, lows: readonly number[], highs: readonly number[]) => Axis} */
  const axisOf = (name, lows, highs) => {
    const travels = rest.map((_, index) => Math.abs(highs[index] - lows[index]));
    const index = travels.indexOf(Math.max(...travels));
    const axis = { index, low: lows[index], centre: rest[index], high: highs[index] };
    if (!hasTravel(axis)) throw new Error(`The ${name} did not move to both sides of its rest.`);
    return axis;
  };
  const calibration = { pitch: axisOf("pitch", pulled, pushed), roll: axisOf("roll", left, right) };
  if (calibration.pitch.index === calibration.roll.index) {
    throw new Error("Pitch and roll moved the same axis. Move only one way at a time.");
  }
  return calibration;
}

export class Stick {
  /**
   * The present student's rest, which outlasts a reload but not the window or a calibration.
   * @type {{of: string, axes: readonly number[]} | null}
   */
  #rest = JSON.parse(sessionStorage.getItem(REST_KEY) ?? "null");

  recentre() {
    const pad = connectedPad();
    this.#rest = pad ? { of: JSON.stringify(calibrationFor(pad)), axes: [...pad.axes] } : null;
    sessionStorage.setItem(REST_KEY, JSON.stringify(this.#rest));
  }

  /** @returns {{stick: NonNullable<Hands["stick"]>, run: boolean} | undefined} */
  read() {
    const pad = connectedPad();
    if (!pad) return undefined;
    const calibration = calibrationFor(pad);
    const rest = this.#rest?.of === JSON.stringify(calibration) ? this.#rest.axes : [];
    const position = (/** @type {Axis} */ axis) => {
      const recentred = { ...axis, centre: rest[axis.index] ?? axis.centre };
      return travel(hasTravel(recentred) ? recentred : axis, pad.axes[axis.index] ?? axis.centre);
    };
    return {
      stick: {
        device: pad.mapping === "standard" ? "gamepad" : "joystick_bar",
        pitch: position(calibration.pitch),
        roll: position(calibration.roll),
      },
      run: pad.buttons[RUN_BUTTON]?.pressed ?? false,
    };
  }
}

/** @param {Gamepad} pad */
function calibrationFor(pad) {
  return preferences.sticks[pad.id] ?? UNCALIBRATED;
}

/** @param {Axis} axis */
function hasTravel({ low, centre, high }) {
  const sign = Math.sign(high - low);
  return Math.min((high - centre) * sign, (centre - low) * sign) >= LEAST_TRAVEL;
}

/** @type {(axis: Axis, raw: number) => number} */
function travel({ low, centre, high }, raw) {
  const towardsHigh = (raw - centre) / (high - centre);
  return clamp(towardsHigh >= 0 ? towardsHigh : (raw - centre) / (centre - low), -1, 1);
}
