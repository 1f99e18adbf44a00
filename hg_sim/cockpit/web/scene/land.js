/** The heights on the graphics card, and what grows on them. All that grows is invented. */

import { THREE } from "nicegui-scene";
import { RAD_PER_DEG } from "../scalars.js";
import { textureUniform } from "./light.js";
import { smoothTexture } from "./noise.js";

const HOLLOW_REACH_M = 60;

export const land = {
  uHeights: textureUniform(),
  /** East and north of the normal, and how much of a hollow it is. */
  uShape: textureUniform(),
  /** West, north and cell. */
  uGrid: { value: new THREE.Vector3() },
  /** Place and direction. */
  uLaunch: { value: new THREE.Vector4() },
  /** Place, height and radius. */
  uField: { value: new THREE.Vector4() },
  uTarget: { value: new THREE.Vector2() },
};

/** @param {import("../ground.js").Ground} ground */
export function setGround(ground) {
  const { west_m, north_m, cell_m, columns, rows } = ground.layout;
  const reachM = Math.max(HOLLOW_REACH_M, cell_m);
  const shape = new Uint8ClampedArray(columns * rows * 4);
  for (let at = 0; at < columns * rows; at++) {
    const eastM = west_m + (at % columns) * cell_m;
    const northM = north_m - Math.floor(at / columns) * cell_m;
    /** @type {(east: number, north: number) => number} */
    const beside = (east, north) => ground.heightM(eastM + east, northM + north);
    const east = beside(-cell_m, 0) - beside(cell_m, 0);
    const north = beside(0, -cell_m) - beside(0, cell_m);
    const size = Math.hypot(east, north, 2 * cell_m);
    const around = beside(reachM, 0) + beside(-reachM, 0) + beside(0, reachM) + beside(0, -reachM);
    shape[4 * at] = 128 + (127 * east) / size;
    shape[4 * at + 1] = 128 + (127 * north) / size;
    shape[4 * at + 2] = 128 + (900 * (around / 4 - ground.heightsM[at])) / reachM;
  }
  land.uHeights.value?.dispose();
  land.uShape.value?.dispose();
  const { RedFormat, FloatType } = THREE;
  land.uHeights.value = new THREE.DataTexture(ground.heightsM, columns, rows, RedFormat, FloatType);
  land.uHeights.value.needsUpdate = true;
  land.uShape.value = smoothTexture(shape, columns, rows);
  land.uGrid.value.set(west_m, north_m, cell_m);
}

/**
 * @param {World} world
 * @param {import("../ground.js").Ground} ground
 */
export function setPlaces({ launch, field }, ground) {
  const headingRad = launch.heading_deg * RAD_PER_DEG;
  const fieldM = ground.heightM(field.east_m, field.north_m);
  land.uLaunch.value.set(launch.east_m, launch.north_m, Math.sin(headingRad), Math.cos(headingRad));
  land.uField.value.set(field.east_m, field.north_m, fieldM, field.radius_m);
  land.uTarget.value.set(field.aim.east_m, field.aim.north_m);
}

export const LAND = /* glsl */ `
uniform highp sampler2D uHeights;
uniform sampler2D uShape;
uniform vec3 uGrid;
uniform vec4 uLaunch, uField;
uniform vec2 uTarget;

const vec2 PLOT = vec2(210.0, 130.0);
const mat2 TURNED = mat2(0.93, 0.37, -0.37, 0.93);

vec4 noise(vec2 at, float tile) { return texture(uNoise, at / tile); }
vec2 onGrid(vec2 at) { return vec2(at.x - uGrid.x, uGrid.y - at.y) / uGrid.z; }

// Bilinear by hand: not every card filters floats, and none does it this exactly.
float heightAt(vec2 at) {
  vec2 last = vec2(textureSize(uHeights, 0)) - 1.0;
  vec2 place = clamp(onGrid(at), vec2(0.0), last);
  ivec2 corner = ivec2(min(place, last - 1.0));
  vec2 share = place - vec2(corner);
  #define KNOT(x, y) texelFetch(uHeights, corner + ivec2(x, y), 0).r
  return mix(mix(KNOT(0, 0), KNOT(1, 0), share.x), mix(KNOT(0, 1), KNOT(1, 1), share.x), share.y);
}

// Farmland is plots like bricks in a wall, turned and gently bent.
vec2 toPlots(vec2 at) {
  at = TURNED * at;
  at.y += 45.0 * sin(at.x / 310.0);
  at.x += 35.0 * sin(at.y / 230.0);
  return at;
}
vec2 fromPlots(vec2 at) {
  at.x -= 35.0 * sin(at.y / 230.0);
  at.y -= 45.0 * sin(at.x / 310.0);
  return inverse(TURNED) * at;
}

struct Cover {
  vec3 normal;
  float hollow, wild, farm, forest, rock, snow;
  vec2 inPlots, toBorder; // the second from here to the nearest border, along each axis
  vec4 plot;              // its dice
};

// 0 on the way from launch to field and around both, where nothing tall may stand.
float wildness(vec2 at, float ragged) {
  vec2 from = at - uLaunch.xy, way = uField.xy - uLaunch.xy;
  float offWay = length(from - way * clamp(dot(from, way) / max(dot(way, way), 1.0), 0.0, 1.0));
  float offRun = length(from - uLaunch.zw * clamp(dot(from, uLaunch.zw), 0.0, 200.0));
  float clear = min(min(offWay, offRun) - 45.0, distance(at, uField.xy) - uField.w - 45.0);
  return smoothstep(0.0, 25.0, clear - 110.0 * ragged * ragged);
}

Cover coverAt(vec3 place) {
  vec2 at = place.xy, size = vec2(textureSize(uShape, 0)), cell = onGrid(at);
  vec3 shape = texture(uShape, (cell + 0.5) / size).xyz * 2.008 - 1.008;
  vec2 within = step(0.0, cell) * step(cell, size - 1.0);
  shape *= vec3(within, within.x * within.y);
  vec4 broad = noise(at, 5200.0), near = noise(TURNED * at, 900.0);

  Cover it;
  it.normal = vec3(shape.xy, sqrt(max(1.0 - dot(shape.xy, shape.xy), 0.01)));
  it.hollow = shape.z;
  float slope = length(shape.xy);
  float height = place.z + 400.0 * (near.w - 0.5);
  it.wild = wildness(at, near.z);
  it.rock = smoothstep(0.6, 0.7, slope + 0.3 * (near.y - 0.5) - 0.12 * it.hollow);
  it.rock = max(it.rock, smoothstep(2500.0, 2900.0, height));
  it.snow = smoothstep(3100.0, 3200.0, height - 500.0 * slope);
  float wooded = 0.7 * broad.x + 0.3 * near.x + 0.16 * smoothstep(0.08, 0.3, slope)
    + 0.16 * it.hollow + 0.1 * shape.y;
  it.forest = smoothstep(0.655, 0.675, wooded - 0.5 * (1.0 - it.wild));
  it.forest *= (1.0 - it.rock) * (1.0 - smoothstep(2100.0, 2300.0, height));
  it.farm = 1.0 - smoothstep(0.1, 0.14, slope + max(place.z - uField.z - 40.0, 0.0) / 900.0);
  it.farm *= (1.0 - it.forest) * smoothstep(0.0, 4.0, distance(at, uField.xy) - uField.w);

  it.inPlots = toPlots(at);
  float row = floor(it.inPlots.y / PLOT.y);
  vec4 rowDice = dice(vec2(row, 0.0), 1u);
  vec2 plotSize = PLOT * vec2(0.55 + rowDice.y, 1.0);
  vec2 plots = it.inPlots / plotSize + vec2(rowDice.x, 0.0);
  it.toBorder = (round(plots) - plots) * plotSize;
  it.plot = dice(floor(plots), 2u);
  return it;
}

vec3 cropColour(vec4 plot) {
  vec3 colour = plot.x < 0.3 ? rgb(104.0, 138.0, 62.0)
    : plot.x < 0.52 ? rgb(128.0, 152.0, 72.0)
    : plot.x < 0.68 ? rgb(84.0, 120.0, 58.0)
    : plot.x < 0.84 ? rgb(190.0, 172.0, 104.0)
    : plot.x < 0.94 ? rgb(160.0, 160.0, 88.0) : rgb(140.0, 116.0, 86.0);
  return colour * (0.88 + 0.24 * plot.y);
}

// Of grass or crop, before any fine detail.
vec3 swardColour(vec3 place, Cover it) {
  vec4 patches = noise(place.xy, 310.0);
  float dry = patches.x + 0.5 * smoothstep(0.0, 700.0, place.z - uField.z) - 0.3 * it.hollow;
  vec3 colour = mix(rgb(92.0, 128.0, 56.0), rgb(152.0, 154.0, 86.0), smoothstep(0.3, 1.1, dry));
  colour = mix(colour, cropColour(it.plot), it.farm);
  float mown = 1.0 - smoothstep(-1.0, 1.0, distance(place.xy, uField.xy) - uField.w);
  colour = mix(colour, rgb(110.0, 142.0, 70.0), mown);
  return colour * (0.84 + 0.32 * patches.y);
}

// A square of cells that moves with the eye, one for each copy of a mesh.
#ifdef VERTEX
vec2 cellOfCopy(float spacing, int across) {
  vec2 inSquare = vec2(gl_InstanceID % across, gl_InstanceID / across) - float(across / 2);
  return round(cameraPosition.xy / spacing) + inSquare;
}

// Shrinks to nothing towards the square's edge, so that nothing pops up.
float grownAt(vec2 at, float spacing, int across) {
  return smoothstep(0.485, 0.38, distance(at, cameraPosition.xy) / spacing / float(across));
}
#endif
`;
