/**
 * Trees, each a card that faces the eye and shows the outline of the simulation's shape. They stand
 * as in world/obstacles/placement.py, except on a site with no cover, where they are invented.
 */

import { THREE } from "nicegui-scene";
import { LAND, land } from "./land.js";
import { copiesOf, listedCopiesOf, shadedMesh } from "./light.js";

const APART_M = 10;
const CARD = new THREE.PlaneGeometry(2, 2);

const SHADER = {
  shared: /* glsl */ `${LAND}
    uniform float uSpacing; // 0 for the trees of a list
    uniform int uAcross;
    varying vec2 vOnCard; // in heights of the tree, from its middle
    varying vec3 vRight, vUp, vColour;
    varying vec4 vTree; // whether a conifer, its radius in heights, sunshine, a random number

    #ifdef VERTEX
    attribute vec3 listed;

    struct Tree { vec2 place; float height, conifer, forest; };

    Tree ofCover(vec2 cell) {
      vec4 luck = dice(cell, 10u);
      float stand = dice(floor(cell / 16.0), 11u).x;
      float height = codeAt(cell * ${APART_M}.0) == TREES ? mix(13.0, 20.0, luck.z) : 0.0;
      return Tree(cell * ${APART_M}.0 + 6.0 * (luck.xy - 0.5), height, float(luck.w < stand * stand), 1.0);
    }

    Tree invented(vec2 cell) {
      vec4 luck = dice(cell, uint(uSpacing)), looks = dice(cell, uint(uSpacing) + 1u);
      vec3 foot = vec3((cell + luck.xy - 0.5) * uSpacing, 0.0);
      foot.z = heightAt(foot.xy);
      Cover it = coverAt(foot);
      vec2 toHedge = it.toBorder * (abs(it.toBorder.x) < abs(it.toBorder.y) ? vec2(1, 0) : vec2(0, 1));
      float hedge = it.farm * step(length(toHedge), 0.3 * uSpacing) * step(0.45, it.plot.w);
      float lone = 0.03 * (1.0 - it.farm) * (1.0 - it.rock) * smoothstep(2400.0, 2200.0, foot.z);
      float stands = float(luck.z < (0.9 * it.forest + 0.75 * hedge + lone) * it.wild);
      float upland = smoothstep(0.0, 400.0, foot.z - uField.z);
      return Tree(
        hedge > 0.5 ? fromPlots(it.inPlots + toHedge) : foot.xy,
        stands * (8.0 + 8.0 * looks.y + 4.0 * it.forest),
        step(looks.x, (1.0 - it.farm) * (0.25 + 0.5 * upland)),
        it.forest);
    }
    #endif`,

  vertex: /* glsl */ `
    Tree tree = Tree(listed.xy, listed.z, 0.0, 0.0);
    if (uSpacing > 0.0) {
      vec2 cell = cellOfCopy(uSpacing, uAcross);
      if (HAS_COVER) tree = ofCover(cell * uSpacing / ${APART_M}.0);
      else tree = invented(cell);
      tree.height *= grownAt(tree.place, uSpacing, uAcross);
      // The next finer square has these trees too.
      if (HAS_COVER && uSpacing > ${APART_M}.0 && grownAt(tree.place, 0.5 * uSpacing, uAcross) == 1.0) tree.height = 0.0;
    }
    if (tree.height == 0.0) {
      leaveOut();
      return;
    }
    vec3 middle = vec3(tree.place, heightAt(tree.place) + 0.5 * tree.height);
    // Far woods have fewer trees, so those are stouter.
    float stout = 1.0 + 0.9 * tree.forest * smoothstep(400.0, 1800.0, distance(middle, cameraPosition));
    float radius = mix(0.36, 0.26, tree.conifer) * stout;
    vec3 toEye = normalize(cameraPosition - middle);
    vRight = normalize(vec3(-toEye.y, toEye.x + 1e-5, 0.0));
    vUp = cross(toEye, vRight);
    vec4 looks = dice(floor(tree.place), 12u);
    vOnCard = 1.1 * position.xy * vec2(radius, 0.5 * vUp.z + radius * abs(toEye.z));
    vTree = vec4(tree.conifer, radius, sunThroughClouds(middle), looks.w);
    vColour = mix(rgb(62.0, 100.0, 44.0), rgb(108.0, 132.0, 54.0), looks.z);
    vColour = mix(vColour, rgb(44.0, 78.0, 50.0) * (0.8 + 0.5 * looks.z), tree.conifer);
    placeAt(middle + tree.height * (vOnCard.x * vRight + vOnCard.y * vUp));`,

  // The crown reaches from 0.16 of the height to the top. Its outline is where `outline` is 1.
  fragment: /* glsl */ `
    vec4 leaves = texture(uNoise, vOnCard * 0.8 + vTree.w * 9.0);
    float sideOn = vUp.z, fromAbove = max(length(vUp.xy), 0.08), radius = vTree.y;
    vec2 inCrown = (vOnCard - vec2(0.0, 0.08 * sideOn))
      / vec2(radius, length(vec2(0.42 * sideOn, radius * fromAbove)));
    float outline = length(inCrown);
    if (vTree.x > 0.5) {
      vec2 fromBase = (vOnCard + vec2(0.0, 0.34 * sideOn)) / (radius * vec2(1.0, fromAbove));
      float apex = max(0.84 * sideOn / (radius * fromAbove), 1.0);
      outline = fromBase.y * apex < length(fromBase)
        ? length(fromBase)
        : (abs(fromBase.x) * sqrt(apex * apex - 1.0) + fromBase.y) / apex;
      outline += 0.16 * sideOn * (0.5 - fract(-9.0 * vOnCard.y)) * abs(fromBase.x);
    }
    outline += 0.35 * clamp(leaves.x - 0.5, -0.25, 0.25);
    bool trunk = abs(vOnCard.x) < 0.018 && vOnCard.y < 0.0 && vOnCard.y > -0.5 * sideOn;
    if (outline > 1.0 && !trunk) discard;

    float bulge = sqrt(max(1.0 - dot(inCrown, inCrown), 0.05));
    vec2 tilt = inCrown + 1.8 * (leaves.yz - 0.5);
    vec3 normal = normalize(tilt.x * vRight + tilt.y * vUp + bulge * cross(vRight, vUp) + vec3(0, 0, 0.35));
    vec3 colour = vColour * (0.45 + 1.1 * leaves.w) * (0.85 + 0.3 * inCrown.y * sideOn);
    colour = outline > 1.0 ? rgb(58.0, 46.0, 36.0) : colour;
    gl_FragColor = vec4(throughHaze(lit(colour, normal, vTree.z), vPlace), 1.0);`,
};

/**
 * The trees of a square around the eye: of every point of the lattice, or of every second or fourth.
 * @param {1 | 2 | 4} every
 */
export const woods = (every, across = 112) => cards(copiesOf(CARD, across ** 2), every, across);

/** @param {World["trees"]} trees */
export const treeLines = (trees) => cards(listedCopiesOf(CARD, trees, { listed: 3 }), 0, 0);

/**
 * @param {THREE.BufferGeometry} geometry
 * @param {number} every
 * @param {number} across
 */
function cards(geometry, every, across) {
  const uniforms = { ...land, uSpacing: { value: every * APART_M }, uAcross: { value: across } };
  return shadedMesh(geometry, SHADER, { uniforms });
}
