/** Things made of rods and balls, drawn afresh for each frame in two draw calls. */

import { THREE } from "nicegui-scene";

const MOST = 96;
const ALONG = new THREE.Vector3(0, 1, 0);

/** @typedef {(from: THREE.Vector3, to: THREE.Vector3, radiusM: number, colour: number) => void} Stroke */

export class Sketch extends THREE.Group {
  #rods = instances(new THREE.CylinderGeometry(1, 1, 1, 12));
  #balls = instances(new THREE.SphereGeometry(1, 14, 10).scale(1, 0.5, 1));

  constructor() {
    super();
    this.add(this.#rods, this.#balls);
  }

  erase() {
    this.#rods.count = this.#balls.count = 0;
  }

  /** @type {Stroke} */
  rod = (...stroke) => put(this.#rods, ...stroke);

  /**
   * A ball, stretched to reach from one point to the other.
   * @type {Stroke}
   */
  egg = (...stroke) => put(this.#balls, ...stroke);

  /** @type {(centre: THREE.Vector3, radiusM: number, colour: number) => void} */
  ball = (centre, radiusM, colour) => {
    const end = (/** @type {number} */ way) => centre.clone().addScaledVector(ALONG, way * radiusM);
    this.egg(end(-1), end(1), radiusM, colour);
  };

  /**
   * A rod with a ball at each end.
   * @type {Stroke}
   */
  limb = (from, to, radiusM, colour) => {
    this.rod(from, to, radiusM, colour);
    this.ball(from, radiusM, colour);
    this.ball(to, radiusM, colour);
  };
}

/** @param {THREE.BufferGeometry} shape */
function instances(shape) {
  const material = new THREE.MeshStandardMaterial({ roughness: 0.55 });
  const mesh = new THREE.InstancedMesh(shape, material, MOST);
  mesh.setColorAt(0, new THREE.Color());
  return Object.assign(mesh, { count: 0, frustumCulled: false });
}

/**
 * @param {THREE.InstancedMesh} mesh
 * @param {Parameters<Stroke>} stroke
 */
function put(mesh, ...[from, to, radiusM, colour]) {
  const way = to.clone().sub(from);
  const size = new THREE.Vector3(radiusM, way.length(), radiusM);
  const turn = new THREE.Quaternion().setFromUnitVectors(ALONG, way.normalize());
  const at = mesh.count++;
  mesh.setMatrixAt(at, new THREE.Matrix4().compose(from.clone().lerp(to, 0.5), turn, size));
  mesh.setColorAt(at, new THREE.Color(colour));
  mesh.instanceMatrix.needsUpdate = true;
  if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
}
