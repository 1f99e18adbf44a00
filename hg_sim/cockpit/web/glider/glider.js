/** The wing and its pilot. Its position is the hang point, about which the wing turns. */

import { THREE } from "nicegui-scene";
import { clamp, lagFraction, lerp, smoothstep } from "../scalars.js";
import { Sketch } from "../scene/sketch.js";
import { Airframe } from "./airframe.js";
import { drawFigure, jointM } from "./figure.js";
import { Sail } from "./sail.js";
import { Shape } from "./shape.js";

const [FORWARD, LEFT, UP] = [0, 1, 2].map((axis) => new THREE.Vector3().setComponent(axis, 1));
const PRONE_FROM_M = [3, 7];
const LIES_DOWN_S = 0.5;
const KEEL_AT_TRIM_RAD = 0.2;
const RUNNING_MS = 3;

export class Glider extends THREE.Group {
  /** The turn of a frame that stays level and points where the nose does. */
  heading = new THREE.Quaternion();
  body = new THREE.Quaternion();
  eyeM = new THREE.Vector3();
  prone = 0;
  sail = new Sail();
  #face;
  #trunk = new Sketch();
  #arms = new Sketch();
  #shape = /** @type {Shape | undefined} */ (undefined);
  #status = /** @type {Status | undefined} */ (undefined);
  #airborne = 0;
  #walkedM = 0;

  /** @param {HTMLCanvasElement} instrumentFace */
  constructor(instrumentFace) {
    super();
    this.#face = new THREE.CanvasTexture(instrumentFace);
    Object.assign(this.#face, { colorSpace: THREE.SRGBColorSpace, anisotropy: 4 });
    this.airframe = new Airframe(this.#face);
    this.wing = new THREE.Group().add(this.sail, this.airframe);
    this.add(this.wing, this.#trunk, this.#arms);
  }

  get spanM() {
    return this.#shape?.wing.span_m ?? 0;
  }

  /** @param {Wing} wing */
  setWing(wing) {
    this.#shape = new Shape(wing);
    this.sail.cut(this.#shape);
    this.airframe.build(this.#shape);
  }

  /** @param {Status} status */
  setStatus(status) {
    this.#status = status;
    this.#face.needsUpdate = true;
  }

  /** @param {"outside" | "harness"} viewpoint */
  showFrom(viewpoint) {
    this.#trunk.visible = viewpoint === "outside";
    this.#arms.visible = viewpoint === "harness";
  }

  /**
   * @param {import("../playback.js").Pose} pose
   * @param {import("../ground.js").Ground} ground
   * @param {number} timeS
   * @param {number} dtS
   */
  move(pose, ground, timeS, dtS) {
    const [shape, status, { feetM, orientation }] = [this.#shape, this.#status, pose];
    if (!shape) return;
    const movedM = Math.hypot(feetM.x - this.position.x, feetM.y - this.position.y);
    const aglM = feetM.z - ground.heightM(feetM.x, feetM.y);
    const eased = lagFraction(dtS, LIES_DOWN_S);
    this.prone = lerp(this.prone, smoothstep(PRONE_FROM_M[0], PRONE_FROM_M[1], aglM), eased);
    this.#airborne = lerp(this.#airborne, smoothstep(0.05, 0.4, aglM), eased);
    this.#walkedM += movedM;
    this.position.copy(feetM).addScaledVector(UP, shape.wing.hang_height_m);
    this.wing.quaternion.copy(orientation);
    this.#turnBody(orientation);

    const live = status && !status.paused;
    this.sail.shake(live && status.phase === "flying" ? status.stall_amount : 0, timeS);
    const stance = {
      prone: this.prone,
      airborne: this.#airborne,
      bar: pose,
      walkedM: this.#walkedM,
      stepping: (1 - this.#airborne) * clamp((status?.groundspeed_ms ?? 0) / RUNNING_MS, 0, 1),
      body: this.body,
      wing: orientation,
      shape,
    };
    drawFigure(this.#trunk, this.#arms, stance);
    this.eyeM = jointM("eye", stance);
  }

  /**
   * On foot the pilot stands plumb. Hanging, he banks with the wing and takes half of its pitch.
   * @param {THREE.Quaternion} orientation
   */
  #turnBody(orientation) {
    const [nose, left, top] = [FORWARD, LEFT, UP].map((axis) =>
      axis.clone().applyQuaternion(orientation),
    );
    const keelRad = Math.atan2(nose.z, top.z);
    const downRad = lerp(keelRad, KEEL_AT_TRIM_RAD, 0.5 * this.prone);
    const hanging = orientation
      .clone()
      .multiply(new THREE.Quaternion().setFromAxisAngle(LEFT, downRad));
    this.heading.setFromAxisAngle(UP, Math.atan2(nose.y - left.x, nose.x + left.y));
    this.body.slerpQuaternions(this.heading, hanging, this.#airborne);
  }
}
