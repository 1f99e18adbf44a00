/** The pilot. Points are forward, left and up from the hang point, in the pilot's own frame. */

import { THREE } from "nicegui-scene";

const [JACKET, HARNESS, HELMET, GLOVE, SKIN] = [0x1f6fb5, 0x22272e, 0xf5f5f0, 0x30343a, 0xd9a583];
const SHIFT_M = 0.33;
const BAR_TRAVEL_M = 0.28;
const STRIDE_M = 2.1;

/**
 * Standing, with the feet 2 m below the hang point, and prone. Of a pair, this is the left.
 * @satisfies {Record<string, [Triple, Triple]>}
 */
// biome-ignore format: a table
const JOINTS = {
  head:     [[ 0.03, 0,    -0.33], [ 0.62, 0,    -0.96]],
  neck:     [[ 0,    0,    -0.46], [ 0.48, 0,    -1.04]],
  shoulder: [[ 0,    0.2,  -0.56], [ 0.38, 0.2,  -1.06]],
  hips:     [[-0.05, 0,    -1.12], [-0.22, 0,    -1.08]],
  hip:      [[-0.05, 0.09, -1.08], [-0.2,  0.06, -1.08]],
  knee:     [[ 0,    0.1,  -1.53], [-0.65, 0.05, -1.05]],
  foot:     [[-0.04, 0.11, -1.94], [-1.1,  0.03, -1.0]],
  podEnd:   [[-0.3,  0,    -1.55], [-1.4,  0,    -0.98]],
  back:     [[-0.16, 0,    -0.85], [ 0,    0,    -0.95]],
  // Well behind the head, so that the bar and the frame are in sight on a flat screen.
  eye:      [[-0.42, 0,    -0.4],  [-0.22, 0,    -0.84]],
};

/**
 * @typedef {object} Stance
 * @property {number} prone from 0, upright, to 1
 * @property {number} airborne from 0, on the feet, to 1
 * @property {BarPosition} bar
 * @property {number} walkedM
 * @property {number} stepping from 0, at rest, to 1 at a run
 * @property {THREE.Quaternion} body
 * @property {THREE.Quaternion} wing
 * @property {import("./shape.js").Shape} shape
 */

/**
 * From the hang point, in the world's axes.
 * @param {keyof typeof JOINTS} name
 * @param {Stance} stance
 * @param {number} [side] 1 for the left of a pair, -1 for the right
 */
export function jointM(name, { prone, airborne, bar, walkedM, stepping, body, shape }, side = 1) {
  const [upright, lying] = JOINTS[name].map((point) => new THREE.Vector3(...point));
  upright.z += 2 - shape.wing.hang_height_m;
  lying.z += 1.42 + shape.corner.z;
  const swingRad = (2 * Math.PI * walkedM) / STRIDE_M + (side * Math.PI) / 2;
  const [forth, lift] = [Math.sin(swingRad), Math.max(0, Math.cos(swingRad))];
  if (name === "knee") upright.add({ x: stepping * (0.28 * forth + 0.15 * lift), y: 0, z: 0 });
  if (name === "foot") upright.add({ x: stepping * 0.45 * forth, y: 0, z: stepping * 0.3 * lift });
  const point = upright.lerp(lying, prone);
  const follows = name === "eye" ? 0.6 : 1;
  point.x -= bar.pitch * BAR_TRAVEL_M * airborne * follows;
  point.y = point.y * side - bar.roll * SHIFT_M * airborne * follows;
  return point.applyQuaternion(body);
}

/**
 * The trunk and head are drawn apart from the arms, since the pilot sees only those.
 * @param {import("../scene/sketch.js").Sketch} trunk
 * @param {import("../scene/sketch.js").Sketch} arms
 * @param {Stance} stance
 */
export function drawFigure(trunk, arms, stance) {
  const { prone, shape, wing, body } = stance;
  const at = (/** @type {keyof typeof JOINTS} */ name, side = 1) => jointM(name, stance, side);
  const beside = (/** @type {Triple} */ point) => new THREE.Vector3(...point).applyQuaternion(body);
  trunk.erase();
  arms.erase();
  trunk.ball(at("head"), 0.125, HELMET);
  trunk.ball(at("head").add(beside([0.045, 0, -0.04])), 0.095, SKIN);
  trunk.limb(at("neck").lerp(at("hips"), 0.28), at("hips").lerp(at("neck"), 0.1), 0.17, HARNESS);
  trunk.limb(at("shoulder", -1), at("shoulder"), 0.08, JACKET);
  trunk.egg(at("back").lerp(at("neck"), prone), at("podEnd"), 0.13 + 0.06 * prone, HARNESS);
  trunk.rod(new THREE.Vector3(), at("back"), 0.012, HARNESS);
  for (const side of [-1, 1]) {
    trunk.limb(at("hip", side), at("knee", side), 0.078, HARNESS);
    trunk.limb(at("knee", side), at("foot", side), 0.058, HARNESS);

    const corner = shape.corner.clone().setY(side * shape.corner.y);
    const onUpright = shape.apex.clone().lerp(corner, 0.6);
    const hand = onUpright.lerp(corner.setY(side * 0.33), prone).applyQuaternion(wing);
    const elbow = at("shoulder", side).lerp(hand, 0.5);
    elbow.add(beside([-0.16, side * 0.1, -0.1]));
    trunk.limb(at("shoulder", side), elbow, 0.052, JACKET);
    trunk.limb(elbow, hand.clone().lerp(elbow, 0.2), 0.044, JACKET);
    // The forearms that the pilot sees come from below the eye, as they would from the shoulders.
    const behind = at("eye").add(beside([0.1, side * 0.34, -0.52]));
    arms.rod(hand.clone().lerp(behind, 0.09), behind, 0.028, JACKET);
    arms.egg(hand.clone().lerp(behind, -0.05), hand.clone().lerp(behind, 0.16), 0.038, GLOVE);
    trunk.ball(hand, 0.048, GLOVE);
  }
}
