/** One small texture of noise, from which all the scenery's detail is made. */

import { THREE } from "nicegui-scene";
import { lerp, seeded, smoothstep } from "../scalars.js";

const SIZE = 256;
/** The cells across the texture, and the weight, of each octave. */
const OCTAVES = [
  [8, 0.62],
  [16, 0.42],
  [32, 0.28],
  [64, 0.2],
  [128, 0.14],
];

/** It tiles. Its four channels are unrelated, and each has a mean of a half. */
export function noiseTexture() {
  const random = seeded(1);
  const values = new Float32Array(SIZE * SIZE * 4).fill(0.5);
  for (const [cells, weight] of OCTAVES) {
    const knots = Float32Array.from({ length: cells * cells * 4 }, () => random() - 0.5);
    for (let at = 0; at < values.length; at++) {
      const x = (((at >> 2) % SIZE) * cells) / SIZE;
      const y = (Math.floor((at >> 2) / SIZE) * cells) / SIZE;
      const [column, row] = [Math.floor(x), Math.floor(y)];
      const along = (/** @type {number} */ line) => {
        const start = (line % cells) * cells * 4 + (at % 4);
        const [from, to] = [knots[start + column * 4], knots[start + ((column + 1) % cells) * 4]];
        return lerp(from, to, smoothstep(0, 1, x - column));
      };
      values[at] += weight * lerp(along(row), along(row + 1), smoothstep(0, 1, y - row));
    }
  }
  const bytes = Uint8ClampedArray.from(values, (value) => 255 * value);
  const texture = smoothTexture(bytes, SIZE, SIZE);
  texture.wrapS = texture.wrapT = THREE.RepeatWrapping;
  return texture;
}

/**
 * @param {Uint8ClampedArray} bytes four to a texel
 * @param {number} width
 * @param {number} height
 */
export function smoothTexture(bytes, width, height) {
  return Object.assign(new THREE.DataTexture(bytes, width, height), {
    magFilter: THREE.LinearFilter,
    minFilter: THREE.LinearMipmapLinearFilter,
    generateMipmaps: true,
    anisotropy: 8,
    needsUpdate: true,
  });
}
