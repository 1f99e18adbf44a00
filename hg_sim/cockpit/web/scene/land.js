/** The heights and the land cover on the graphics card. A site with no cover gets an invented one. */

import { THREE } from "nicegui-scene";
import { RAD_PER_DEG } from "../scalars.js";
import { textureUniform } from "./light.js";
import { smoothTexture } from "./noise.js";

const HOLLOW_REACH_M = 60;
const MOST_CORNERS = 32;
/** The codes of land cover in each channel of `uShares`, and then of `uMoreShares`. */
const CHANNELS = [[10], [80], [50], [40], [20, 90], [60], [70], [0]];

export const land = {
  uHeights: textureUniform(),
  /** East and north of the normal, and how much of a hollow it is. */
  uShape: textureUniform(),
  /** West, north and cell. */
  uGrid: { value: new THREE.Vector3() },
  /** The codes of land cover, and the same as shares that can be filtered. */
  uCodes: textureUniform(),
  uShares: textureUniform(),
  uMoreShares: textureUniform(),
  /** As `uGrid`. The cell is 0 if the site has no cover. */
  uCoverGrid: { value: new THREE.Vector3() },
  /** Place and direction. */
  uLaunch: { value: new THREE.Vector4() },
  /** Place, height and reach. With no corners, the field is that circle. */
  uField: { value: new THREE.Vector4() },
  uCorners: { value: Array.from({ length: MOST_CORNERS }, () => new THREE.Vector2()) },
  uCornerCount: { value: 0 },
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
  setCover(ground.cover);
}

/** @param {import("../ground.js").Ground["cover"]} cover */
function setCover(cover) {
  for (const each of [land.uCodes, land.uShares, land.uMoreShares]) each.value?.dispose();
  land.uCoverGrid.value.setScalar(0);
  if (!cover) return;
  const { layout, codes } = cover;
  const { west_m, north_m, cell_m, columns, rows } = layout;
  const channelOf = new Map(CHANNELS.flatMap((all, at) => all.map((code) => [code, at])));
  const shares = [0, 1].map(() => new Uint8ClampedArray(4 * codes.length));
  codes.forEach((code, at) => {
    const channel = channelOf.get(code);
    if (channel !== undefined) shares[channel >> 2][4 * at + (channel & 3)] = 255;
  });
  land.uCodes.value = new THREE.DataTexture(codes, columns, rows, THREE.RedFormat);
  land.uCodes.value.needsUpdate = true;
  land.uShares.value = smoothTexture(shares[0], columns, rows);
  land.uMoreShares.value = smoothTexture(shares[1], columns, rows);
  land.uCoverGrid.value.set(west_m, north_m, cell_m);
}

/**
 * @param {World} world
 * @param {import("../ground.js").Ground} ground
 */
export function setPlaces({ launch, field }, ground) {
  const headingRad = launch.heading_deg * RAD_PER_DEG;
  const fieldM = ground.heightM(field.east_m, field.north_m);
  land.uLaunch.value.set(launch.east_m, launch.north_m, Math.sin(headingRad), Math.cos(headingRad));
  land.uField.value.set(field.east_m, field.north_m, fieldM, field.reach_m);
  land.uCornerCount.value = field.outline.length;
  for (const [at, { east_m, north_m }] of field.outline.entries()) {
    land.uCorners.value[at].set(east_m, north_m);
  }
  land.uTarget.value.set(field.aim.east_m, field.aim.north_m);
}

export const LAND = /* glsl */ `
uniform highp sampler2D uHeights;
uniform sampler2D uShape, uCodes, uShares, uMoreShares;
uniform vec3 uGrid, uCoverGrid;
uniform vec4 uLaunch, uField;
uniform vec2 uTarget, uCorners[${MOST_CORNERS}];
uniform int uCornerCount;

#define HAS_COVER (uCoverGrid.z > 0.0)
const int TREES = 10, BUILT_UP = 50;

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

vec2 onCover(vec2 at) { return vec2(at.x - uCoverGrid.x, uCoverGrid.y - at.y) / uCoverGrid.z; }

// As CoverGrid.code_at, for all but water.
int codeAt(vec2 at) {
  ivec2 cell = ivec2(floor(onCover(at) + 0.51));
  if (any(lessThan(cell, ivec2(0))) || any(greaterThanEqual(cell, textureSize(uCodes, 0)))) return 0;
  return int(texelFetch(uCodes, cell, 0).r * 255.0 + 0.5);
}

// The distance to the field's edge, which is negative inside. From afar, its bounding circle stands in.
float toField(vec2 at) {
  float nearest = distance(at, uField.xy) - uField.w, side = 1.0;
  if (uCornerCount == 0 || nearest > 20.0) return nearest;
  nearest = 20.0;
  vec2 before = uCorners[uCornerCount - 1];
  for (int corner = 0; corner < uCornerCount; corner++) {
    vec2 from = at - before, way = uCorners[corner] - before;
    nearest = min(nearest, length(from - way * clamp(dot(from, way) / max(dot(way, way), 1e-6), 0.0, 1.0)));
    if ((from.y < 0.0) != (from.y < way.y) && from.x < way.x * from.y / way.y) side = -side;
    before = uCorners[corner];
  }
  return side * nearest;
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
  float hollow, wild, farm, forest, rock, snow, water, town, scrub, toField;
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
  it.water = it.town = it.scrub = 0.0;
  if (HAS_COVER) {
    vec2 points = vec2(textureSize(uCodes, 0)), share = (onCover(at) + 0.5) / points;
    vec4 some = texture(uShares, share), more = texture(uMoreShares, share);
    float mapped = step(max(abs(share.x - 0.5), abs(share.y - 0.5)), 0.5);
    it.wild = 1.0;
    it.forest = mapped * some.x;
    it.water = some.y;
    it.town = mapped * some.z;
    it.farm = mix(it.farm, some.w + more.w * it.farm, mapped);
    it.scrub = mapped * more.x;
    it.rock = mix(it.rock, more.y + more.w * it.rock, mapped);
    it.snow = mix(it.snow, more.z + more.w * it.snow, mapped);
  }
  it.toField = toField(at);
  it.farm *= (1.0 - it.forest) * smoothstep(2.0, 5.0, it.toField);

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
  colour = mix(colour, rgb(104.0, 112.0, 66.0), it.scrub);
  colour = mix(colour, rgb(128.0, 168.0, 78.0), smoothstep(1.0, -1.0, it.toField));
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
