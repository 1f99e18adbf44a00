/** Houses along the lanes, which give the valley its scale. */

import { THREE } from "nicegui-scene";
import { LAND, land } from "./land.js";
import { copiesOf, shadedMesh } from "./light.js";

const [ALONG, LANES] = [110, 7];
const SPACING_M = 36;

const SHADER = {
  shared: `${LAND} varying vec3 vRoof;`,

  vertex: /* glsl */ `
    vec2 spacing = vec2(${SPACING_M}.0, 5.0 * PLOT.y);
    vec2 cell = round(toPlots(cameraPosition.xy) / spacing)
      + vec2(gl_InstanceID % ${ALONG} - ${ALONG >> 1}, gl_InstanceID / ${ALONG} - ${LANES >> 1});
    vec4 luck = dice(cell, 4u);
    vec2 site = cell * spacing + vec2(10.0 * luck.x, luck.y < 0.5 ? 22.0 : -10.0);
    vec3 foot = vec3(fromPlots(site), 0.0);
    foot.z = heightAt(foot.xy);
    Cover it = coverAt(foot);
    float village = step(0.72, dice(floor(cell / vec2(9.0, 1.0)), 5u).x);
    if (luck.z >= (0.04 + 0.8 * village) * step(0.95, it.farm * it.wild)) {
      leaveOut();
      return;
    }
    vec3 corner = position * vec3(5.0 + 5.0 * luck.w, 4.5, 4.0);
    corner *= grownAt(foot.xy, ${SPACING_M}.0, ${ALONG});
    vRoof = mix(rgb(170.0, 84.0, 58.0), rgb(98.0, 92.0, 92.0), step(0.7, luck.x));
    placeAt(vec3(fromPlots(site + (luck.w < 0.3 ? corner.yx : corner.xy)), foot.z + corner.z));`,

  fragment: /* glsl */ `
    vec3 fromEye = vPlace - cameraPosition;
    vec3 normal = normalize(cross(dFdx(fromEye), dFdy(fromEye)));
    vec3 colour = normal.z > 0.3 ? vRoof : rgb(238.0, 230.0, 212.0);
    gl_FragColor = vec4(throughHaze(lit(colour, normal, sunThroughClouds(vPlace)), vPlace), 1.0);`,
};

export function farms() {
  const gable = [
    [-1, -0.3],
    [1, -0.3],
    [1, 1],
    [0, 1.8],
    [-1, 1],
  ].map(([across, up]) => new THREE.Vector2(across, up));
  const house = new THREE.ExtrudeGeometry(new THREE.Shape(gable), { depth: 2, bevelEnabled: false })
    .translate(0, 0, -1)
    .rotateX(Math.PI / 2)
    .rotateZ(Math.PI / 2);
  return shadedMesh(copiesOf(house, ALONG * LANES), SHADER, {
    uniforms: land,
    side: THREE.DoubleSide,
  });
}
