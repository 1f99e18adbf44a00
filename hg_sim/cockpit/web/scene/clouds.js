/** A cumulus on each thermal that has one, as a heap of puffs with a flat base, and its shadow. */

import { THREE } from "nicegui-scene";
import { newPen } from "../dom.js";
import { lagFraction, lerp, seeded, smoothstep } from "../scalars.js";
import { CLOUD_SHADOW_REACH_M, copiesOf, light, shadedMesh } from "./light.js";

const MAX_CLOUDS = 120;
const PUFFS = 22;
const FADES_M = [5000, 6000];
const EASE_S = 1.5;
const SHADOW_PIXELS = 512;
const EASED = /** @type {const} */ (["east_m", "north_m", "base_m", "radius_m", "depth_m"]);

const SHADER = {
  shared: /* glsl */ `
    #ifdef VERTEX
    attribute vec4 ball, ofCloud;
    #endif
    varying vec2 vOnCard;
    varying vec3 vRight, vUp;
    varying vec4 vBall, vCloud; // centre and radius; base, depth, opacity and a random number`,

  vertex: /* glsl */ `
    vec3 toEye = normalize(cameraPosition - ball.xyz);
    vRight = normalize(vec3(-toEye.y, toEye.x + 1e-5, 0.0));
    vUp = cross(toEye, vRight);
    vOnCard = position.xy;
    vBall = ball;
    vCloud = ofCloud;
    vCloud.z *= smoothstep(0.15, 0.9, distance(cameraPosition, ball.xyz) / ball.w);
    placeAt(ball.xyz + ball.w * (position.x * vRight + position.y * vUp));`,

  fragment: /* glsl */ `
    vec4 billows = texture(uNoise, vOnCard * 0.19 + vCloud.w * 17.0 + uTime * 0.0004);
    float fromCentre = length(vOnCard);
    float opacity = smoothstep(0.95, 0.68, fromCentre + 0.55 * (billows.x - 0.35));
    opacity *= smoothstep(1.0, 0.9, fromCentre);
    vec3 toEye = cross(vRight, vUp);
    float aboveBase = (vPlace.z - vCloud.x) / vBall.w + 0.25 * (billows.w - 0.5);
    opacity *= smoothstep(-0.2, 0.05, aboveBase + 1.2 * abs(toEye.z) - 0.1);

    vec2 tilt = vOnCard + 0.7 * (billows.yz - 0.5);
    float bulge = sqrt(max(1.0 - fromCentre * fromCentre, 0.05));
    vec3 normal = normalize(tilt.x * vRight + tilt.y * vUp + bulge * toEye);
    float risen = (vBall.z + 0.6 * vBall.w * normal.z - vCloud.x) / vCloud.y;
    float bright = smoothstep(-0.12, 0.5, risen) * (0.72 + 0.38 * dot(normal, uSun));
    bright += 0.25 * fromCentre * fromCentre * (0.4 + 0.6 * smoothstep(0.0, 0.4, risen));
    vec3 colour = mix(vec3(0.4, 0.46, 0.57), vec3(1.08, 1.05, 1.0), min(bright, 1.0));
    colour = throughHaze(colour * (1.0 - 0.3 * uOvercast), mix(cameraPosition, vPlace, 0.7));
    gl_FragColor = vec4(colour, opacity * vCloud.z);`,
};

/** @typedef {{shown: Cloud, wanted: Cloud, opacity: number, gone: boolean, heap: number[][]}} Cumulus */

export class Clouds extends THREE.Group {
  /** @type {Map<number, Cumulus>} */
  #clouds = new Map();
  #balls = new THREE.InstancedBufferAttribute(new Float32Array(4 * MAX_CLOUDS * PUFFS), 4);
  #ofClouds = new THREE.InstancedBufferAttribute(new Float32Array(4 * MAX_CLOUDS * PUFFS), 4);
  #cards = copiesOf(new THREE.PlaneGeometry(2, 2), 0);
  #pen = newPen(SHADOW_PIXELS, SHADOW_PIXELS);
  #shadows = new THREE.CanvasTexture(this.#pen.canvas);
  #shadowsStale = true;

  constructor() {
    super();
    this.#cards.setAttribute("ball", this.#balls).setAttribute("ofCloud", this.#ofClouds);
    this.add(shadedMesh(this.#cards, SHADER, { transparent: true, depthWrite: false }));
    light.uCloudShadow.value = this.#shadows;
  }

  /** @param {Thermal[]} thermals */
  set(thermals) {
    const opacity = this.#clouds.size ? 0 : 1; // the first are simply there
    for (const each of this.#clouds.values()) each.gone = true;
    for (const { id, cloud } of thermals) {
      if (!cloud) continue;
      const known = this.#clouds.get(id) ?? { shown: { ...cloud }, opacity, heap: heap(id) };
      this.#clouds.set(id, { ...known, wanted: cloud, gone: false });
    }
    this.#shadowsStale = true;
  }

  /**
   * @param {THREE.Vector3} eyeM
   * @param {number} groundM
   * @param {number} dtS
   */
  follow(eyeM, groundM, dtS) {
    const eased = lagFraction(dtS, EASE_S);
    for (const [id, each] of this.#clouds) {
      for (const key of EASED) each.shown[key] = lerp(each.shown[key], each.wanted[key], eased);
      each.opacity = lerp(each.opacity, each.gone ? 0 : each.wanted.decaying ? 0.55 : 1, eased);
      if (each.gone && each.opacity < 0.02) this.#clouds.delete(id);
    }
    const awayM = (/** @type {Cumulus} */ { shown }) =>
      Math.hypot(shown.east_m - eyeM.x, shown.north_m - eyeM.y);
    const nearest = [...this.#clouds.values()].sort((a, b) => awayM(a) - awayM(b));
    const puffs = nearest.slice(0, MAX_CLOUDS).flatMap((cloud) => {
      const opacity = cloud.opacity * (1 - smoothstep(FADES_M[0], FADES_M[1], awayM(cloud)));
      return puffsOf(cloud, opacity, eyeM);
    });
    for (const [at, puff] of puffs.sort((a, b) => b.awayM - a.awayM).entries()) {
      this.#balls.set(puff.ball, 4 * at);
      this.#ofClouds.set(puff.ofCloud, 4 * at);
    }
    this.#cards.instanceCount = puffs.length;
    this.#balls.needsUpdate = this.#ofClouds.needsUpdate = true;
    if (this.#shadowsStale) this.#castShadows(eyeM, groundM);
  }

  /**
   * @param {THREE.Vector3} eyeM
   * @param {number} groundM
   */
  #castShadows(eyeM, groundM) {
    const [pen, sun] = [this.#pen, light.uSun.value];
    const pixelsPerM = SHADOW_PIXELS / (2 * CLOUD_SHADOW_REACH_M);
    pen.reset();
    pen.setTransform(pixelsPerM, 0, 0, -pixelsPerM, SHADOW_PIXELS / 2, SHADOW_PIXELS / 2);
    for (const { shown, opacity, heap } of this.#clouds.values()) {
      const towardsSunM = (shown.base_m - groundM) / sun.z;
      const eastM = shown.east_m - sun.x * towardsSunM - eyeM.x;
      const northM = shown.north_m - sun.y * towardsSunM - eyeM.y;
      if (Math.hypot(eastM, northM) + 2 * shown.radius_m > CLOUD_SHADOW_REACH_M) continue;
      pen.fillStyle = `rgb(0 0 0 / ${0.3 * opacity})`;
      for (const [east, north, , size] of heap) {
        const radiusM = shown.radius_m;
        pen.beginPath();
        pen.arc(eastM + east * radiusM, northM + north * radiusM, size * radiusM, 0, 2 * Math.PI);
        pen.fill();
      }
    }
    light.uCloudShadowCentre.value.set(eyeM.x, eyeM.y);
    this.#shadows.needsUpdate = true;
    this.#shadowsStale = false;
  }
}

/**
 * Each puff's east, north, up and size, as shares of the cloud's, and a random number.
 * @param {number} seed
 */
function heap(seed) {
  const random = seeded(seed);
  return Array.from({ length: PUFFS }, (_, puff) => {
    const up = (puff / PUFFS) ** 2;
    const [out, turnRad] = [(1 - 0.75 * up) * Math.sqrt(random()), 2.4 * puff + random()];
    const size = (0.62 - 0.2 * out) * (0.75 + 0.4 * random()) * (1 - 0.25 * up);
    return [out * Math.cos(turnRad), out * Math.sin(turnRad), up, size, random()];
  });
}

/**
 * @param {Cumulus} cloud
 * @param {number} opacity
 * @param {THREE.Vector3} eyeM
 */
function puffsOf({ shown, heap }, opacity, eyeM) {
  const { east_m, north_m, base_m, radius_m } = shown;
  const depthM = Math.min(shown.depth_m, 1.5 * radius_m) + 1;
  return heap.map(([east, north, up, size, die]) => {
    const x = east_m + east * radius_m;
    const y = north_m + north * radius_m;
    const z = base_m + 0.25 * size * radius_m + 0.75 * up * depthM;
    return {
      ball: [x, y, z, size * radius_m + 1],
      ofCloud: [base_m, depthM, opacity, die],
      awayM: Math.hypot(x - eyeM.x, y - eyeM.y, z - eyeM.z),
    };
  });
}
