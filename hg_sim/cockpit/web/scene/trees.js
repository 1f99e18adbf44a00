/** Woods, hedgerows and lone trees, each tree a card that faces the eye. Nothing can hit them. */

import { THREE } from "nicegui-scene";
import { LAND, land } from "./land.js";
import { copiesOf, shadedMesh } from "./light.js";

const SHADER = {
  shared: /* glsl */ `${LAND}
    uniform float uSpacing;
    uniform int uAcross;
    varying vec2 vOnCard;
    varying vec3 vRight, vUp, vColour;
    varying vec4 vTree; // whether a conifer, how much it is seen from the side, sunshine, a die`,

  vertex: /* glsl */ `
    vec2 cell = cellOfCopy(uSpacing, uAcross);
    vec4 luck = dice(cell, uint(uSpacing)), looks = dice(cell, uint(uSpacing) + 1u);
    vec3 foot = vec3((cell + luck.xy - 0.5) * uSpacing, 0.0);
    foot.z = heightAt(foot.xy);
    Cover it = coverAt(foot);
    vec2 toHedge = it.toBorder * (abs(it.toBorder.x) < abs(it.toBorder.y) ? vec2(1, 0) : vec2(0, 1));
    float hedge = it.farm * step(length(toHedge), 0.3 * uSpacing) * step(0.45, it.plot.w);
    float lone = 0.03 * (1.0 - it.farm) * (1.0 - it.rock) * smoothstep(2400.0, 2200.0, foot.z);
    float grown = grownAt(foot.xy, uSpacing, uAcross);
    if (luck.z >= (0.9 * it.forest + 0.75 * hedge + lone) * it.wild || grown == 0.0) {
      leaveOut();
      return;
    }
    if (hedge > 0.5) {
      foot.xy = fromPlots(it.inPlots + toHedge);
      foot.z = heightAt(foot.xy);
    }

    float upland = smoothstep(0.0, 400.0, foot.z - uField.z);
    float conifer = step(looks.x, (1.0 - it.farm) * (0.25 + 0.5 * upland));
    float height = (7.0 + 8.0 * looks.y + 4.0 * it.forest) * grown * (1.0 + 0.2 * conifer);
    // Far woods have fewer trees, so those are stouter.
    float stout = 1.0 + 0.8 * it.forest * smoothstep(300.0, 1800.0, distance(foot, cameraPosition));
    float width = height * mix(0.9, 0.5, conifer) * stout;
    vec3 middle = foot + vec3(0.0, 0.0, 0.48 * height);
    vec3 toEye = normalize(cameraPosition - middle);
    float sideOn = length(toEye.xy);
    vRight = normalize(vec3(-toEye.y, toEye.x + 1e-5, 0.0));
    vUp = cross(toEye, vRight);
    vOnCard = position.xy;
    vTree = vec4(conifer, sideOn * sideOn, sunThroughClouds(foot), looks.w);
    vColour = mix(rgb(62.0, 100.0, 44.0), rgb(108.0, 132.0, 54.0), looks.z);
    vColour = mix(vColour, rgb(44.0, 78.0, 50.0) * (0.8 + 0.5 * looks.z), conifer);
    placeAt(middle + 0.5 * (position.x * width * vRight + position.y * mix(width, height, vTree.y) * vUp));`,

  fragment: /* glsl */ `
    vec4 leaves = texture(uNoise, vOnCard * 0.3 + vTree.w * 9.0);
    float sideOn = vTree.y;
    vec2 inCrown = vec2(vOnCard.x, (vOnCard.y - 0.18 * sideOn) / (1.0 - 0.18 * sideOn));
    float tiers = 0.16 * fract(-4.5 * inCrown.y);
    float cone = max(abs(inCrown.x) * (1.75 - 2.0 * tiers) + 0.85 * inCrown.y, -inCrown.y);
    float outline = mix(length(inCrown), cone, vTree.x * sideOn) + 0.5 * (leaves.x - 0.25);
    bool trunk = abs(vOnCard.x) < 0.05 && vOnCard.y < 0.0 && sideOn > 0.5;
    if (outline > 1.0 && !trunk) discard;

    float bulge = sqrt(max(1.0 - dot(inCrown, inCrown), 0.05));
    vec2 tilt = inCrown + 1.8 * (leaves.yz - 0.5);
    vec3 normal = normalize(tilt.x * vRight + tilt.y * vUp + bulge * cross(vRight, vUp) + vec3(0, 0, 0.35));
    vec3 colour = vColour * (0.45 + 1.1 * leaves.w) * (0.85 + 0.3 * inCrown.y * sideOn);
    colour = outline > 1.0 ? rgb(58.0, 46.0, 36.0) : colour;
    gl_FragColor = vec4(throughHaze(lit(colour, normal, vTree.z), vPlace), 1.0);`,
};

/**
 * At most one tree in each cell of a square around the eye.
 * @param {number} spacingM
 * @param {number} across
 */
export function trees(spacingM, across) {
  return shadedMesh(copiesOf(new THREE.PlaneGeometry(2, 2), across ** 2), SHADER, {
    uniforms: { ...land, uSpacing: { value: spacingM }, uAcross: { value: across } },
  });
}
