/** The site's heights, read as the flight model reads them. */

import { clamp, lerp } from "./scalars.js";

export class Ground {
  /**
   * @param {GroundLayout} layout
   * @param {Float32Array} heightsM in rows from the north
   */
  constructor(layout, heightsM) {
    this.layout = layout;
    this.heightsM = heightsM;
    this.highestM = heightsM.reduce((most, each) => Math.max(most, each));
  }

  /**
   * Beyond the grid, the height at its edge continues.
   * @param {number} eastM
   * @param {number} northM
   */
  heightM(eastM, northM) {
    const { west_m, north_m, cell_m, columns, rows } = this.layout;
    const across = clamp((eastM - west_m) / cell_m, 0, columns - 1);
    const down = clamp((north_m - northM) / cell_m, 0, rows - 1);
    const column = Math.min(Math.floor(across), columns - 2);
    const row = Math.min(Math.floor(down), rows - 2);
    const along = (/** @type {number} */ corner) =>
      lerp(this.heightsM[corner], this.heightsM[corner + 1], across - column);
    return lerp(along(row * columns + column), along((row + 1) * columns + column), down - row);
  }
}

/**
 * Returns a function to give each world to. It is passed on once its ground is here, unless a
 * newer one has come meanwhile.
 * @param {(world: World, ground: Ground) => void} show
 */
export function withGround(show) {
  /** @type {World | undefined} */
  let newest;
  /** @type {Ground | undefined} */
  let ground;
  return async (/** @type {World} */ world) => {
    newest = world;
    if (ground?.layout.hash !== world.ground.hash) {
      const response = await fetch(`/_ground/${world.ground.hash}`);
      const bytes = await response.arrayBuffer();
      if (!response.ok || world !== newest) return;
      ground = new Ground(world.ground, new Float32Array(bytes));
    } else if (JSON.stringify(ground.layout) !== JSON.stringify(world.ground)) {
      ground = new Ground(world.ground, ground.heightsM);
    }
    show(world, ground);
  };
}
