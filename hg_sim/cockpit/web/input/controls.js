/** Keys, pointer and stick, of which the one used last flies. The server shapes what they say. */

import { clamp } from "../scalars.js";

/** By their place on the keyboard, so that they are under the same fingers in any layout. */
const KEYS = {
  push: ["KeyW", "ArrowUp"],
  pull: ["KeyS", "ArrowDown"],
  left: ["KeyA", "ArrowLeft"],
  right: ["KeyD", "ArrowRight"],
  centre: ["KeyX"],
  forward: ["KeyI"],
  back: ["KeyK"],
  turnLeft: ["KeyJ"],
  turnRight: ["KeyL"],
  run: ["Space"],
};
const BAR_KEYS = [KEYS.push, KEYS.pull, KEYS.left, KEYS.right, KEYS.centre].flat();
const ALL_KEYS = Object.values(KEYS).flat();
const DELIBERATE = 0.2;

/**
 * Whether a key is meant for the flight, and not for the browser or a form.
 * @param {KeyboardEvent} event
 */
export function isForFlight(event) {
  const inForm = event.target instanceof Element && event.target.closest("dialog, .q-field");
  return !(inForm || event.ctrlKey || event.altKey || event.metaKey);
}

export class Controls {
  /** While it is off, no key is taken from the page. */
  listening = true;
  /** @type {Set<string>} */
  #down = new Set();
  /** @type {"keys" | "pointer" | "stick" | undefined} */
  #using;
  #pointer = { pitch: 0, roll: 0 };
  /**
   * Each device's position at its last deliberate movement. The first reading only sets it.
   * @type {{pointer?: BarPosition, stick?: BarPosition}}
   */
  #anchors = {};
  #runButton = false;
  #grab = false;
  #onChange;
  #stick;
  #options;

  /**
   * @param {() => void} onChange
   * @param {{keysShiftWeight: boolean, stickShiftsWeight: boolean, invertPitch: boolean}} options
   * @param {import("./stick.js").Stick} [stick]
   */
  constructor(onChange, options, stick) {
    this.#options = options;
    this.#stick = stick;
    this.#onChange = onChange;
    addEventListener("keydown", (event) => this.#press(event), { capture: true });
    addEventListener("keyup", (event) => this.#down.delete(event.code) && onChange());
    addEventListener("blur", () => this.release());
    document.addEventListener("visibilitychange", () => this.release());
  }

  /** Hands off keys and pointer. A stick goes on, since a student hangs on it. */
  release() {
    this.#forgetKeys();
    this.releasePointer();
  }

  releasePointer() {
    this.#forgetPointer();
    this.#onChange();
  }

  /**
   * The pointer's place in a box is the bar's in its travel.
   * @param {PointerEvent} event
   * @param {DOMRect} box
   */
  point(event, box) {
    this.#pointer = {
      pitch: clamp(1 - (2 * (event.clientY - box.top)) / box.height, -1, 1),
      roll: clamp((2 * (event.clientX - box.left)) / box.width - 1, -1, 1),
    };
    this.#notice("pointer", this.#pointer);
    if (event.buttons || this.#using !== "stick") this.#using = "pointer";
    return this.#pointer;
  }

  /** @returns {Answer} */
  answer() {
    // A dialog takes the pointer's events, so the bar would stay where the pointer left it.
    if (document.querySelector("dialog[open]")) {
      this.#forgetKeys();
      this.#forgetPointer();
    }
    // For a hidden page, the browser keeps repeating a gamepad's last position.
    const pad = document.hidden ? undefined : this.#stick?.read();
    if (pad) this.#notice("stick", pad.stick);
    else this.#anchors.stick = undefined;
    if (pad?.run && !this.#runButton) this.#take("stick");
    this.#runButton = pad?.run ?? false;
    if (pad?.stick.device === "joystick_bar") this.#using ??= "stick"; // someone may hang on it
    const grab = this.#grab;
    this.#grab = false;
    if (!this.#using || (this.#using === "stick" && !pad)) return { hands: null, grab };

    const held = (/** @type {string[]} */ codes) => codes.some((code) => this.#down.has(code));
    /** @type {(less: string[], more: string[]) => number} */
    const direction = (less, more) => Number(held(more)) - Number(held(less));
    /** @type {Record<string, Hands["stick"] | undefined>} */
    const sticks = { pointer: { device: "mouse", ...this.#pointer }, stick: pad?.stick };
    const stick = sticks[this.#using] ?? null;
    const hands = {
      pitch: direction(KEYS.pull, KEYS.push),
      roll: direction(KEYS.left, KEYS.right),
      walk: direction(KEYS.back, KEYS.forward),
      turn: direction(KEYS.turnLeft, KEYS.turnRight),
      run: held(KEYS.run) || this.#runButton,
      centre: held(KEYS.centre),
      stick,
      weight_shift: stick ? this.#options.stickShiftsWeight : this.#options.keysShiftWeight,
      invert_pitch: this.#options.invertPitch,
    };
    return { hands, grab };
  }

  #forgetKeys() {
    this.#down.clear();
    if (this.#using === "keys") this.#using = undefined;
  }

  #forgetPointer() {
    this.#anchors.pointer = undefined;
    if (this.#using === "pointer") this.#using = undefined;
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (!(this.listening && ALL_KEYS.includes(event.code) && isForFlight(event))) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.repeat) return;
    this.#down.add(event.code);
    this.#take(BAR_KEYS.includes(event.code) ? "keys" : (this.#using ?? "keys"));
    this.#onChange();
  }

  /**
   * @param {"pointer" | "stick"} device
   * @param {BarPosition} at
   */
  #notice(device, at) {
    const anchor = this.#anchors[device] ?? at;
    const moved = Math.hypot(at.pitch - anchor.pitch, at.roll - anchor.roll) > DELIBERATE;
    const outwards = Math.hypot(at.pitch, at.roll) > Math.hypot(anchor.pitch, anchor.roll);
    this.#anchors[device] = moved ? at : anchor;
    if (moved && outwards) this.#take(device); // a stick that springs back asks for nothing
  }

  /** @param {"keys" | "pointer" | "stick"} device */
  #take(device) {
    this.#using = device;
    this.#grab = true;
  }
}
