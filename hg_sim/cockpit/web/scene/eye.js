/** The camera: in the harness, or chasing. */

import { THREE } from "nicegui-scene";
import { clamp, lagFraction, lerp } from "../scalars.js";

const UP = new THREE.Vector3(0, 0, 1);
/** A camera looks down its own -z; this turns it to look forward in a frame of forward, left, up. */
const LOOK_FORWARD = new THREE.Quaternion(0.5, -0.5, -0.5, 0.5);
const RAD_PER_PIXEL = 0.005;
const LOOK_BACK_S = 0.25;
const CHASE_SWING_S = 0.7;
const CHASE_CLEARANCE_M = 1.2;

/** @type {(leftRad: number, downRad: number) => THREE.Quaternion} */
const looking = (leftRad, downRad) =>
  new THREE.Quaternion().setFromEuler(new THREE.Euler(0, downRad, leftRad, "ZYX"));

export class Eye extends THREE.PerspectiveCamera {
  #leftRad = 0;
  #downRad = 0;
  #held = false;
  #behind = new THREE.Quaternion();

  constructor() {
    super(60, 1, 0.15, 80_000);
    this.up.copy(UP);
  }

  /**
   * @param {number} rightPixels
   * @param {number} downPixels
   */
  turnBy(rightPixels, downPixels) {
    this.#held = true;
    this.#leftRad = clamp(this.#leftRad - rightPixels * RAD_PER_PIXEL, -Math.PI, Math.PI);
    this.#downRad = clamp(this.#downRad + downPixels * RAD_PER_PIXEL, -1.2, 1.2);
  }

  letGo() {
    this.#held = false;
  }

  /**
   * @param {import("../glider/glider.js").Glider} glider
   * @param {import("../ground.js").Ground} ground
   * @param {boolean} chasing
   * @param {number} dtS
   */
  follow(glider, ground, chasing, dtS) {
    const kept = this.#held ? 1 : 1 - lagFraction(dtS, LOOK_BACK_S);
    this.#leftRad *= kept;
    this.#downRad *= kept;
    this.#behind.slerp(glider.heading, lagFraction(dtS, CHASE_SWING_S));
    if (chasing) {
      const turn = this.#behind.clone().multiply(looking(this.#leftRad, this.#downRad + 0.24));
      const place = this.position.set(-1.05 * glider.spanM, 0, 0).applyQuaternion(turn);
      place.add(glider.position);
      place.z = Math.max(place.z, ground.heightM(place.x, place.y) + CHASE_CLEARANCE_M);
      this.lookAt(glider.position.clone().addScaledVector(UP, 0.7));
    } else {
      const look = looking(this.#leftRad, this.#downRad + lerp(0.24, 0.12, glider.prone));
      this.position.copy(glider.position).add(glider.eyeM);
      this.quaternion.copy(glider.body).multiply(look).multiply(LOOK_FORWARD);
    }
    this.fov = chasing ? 55 : 78;
    this.updateProjectionMatrix();
  }
}
