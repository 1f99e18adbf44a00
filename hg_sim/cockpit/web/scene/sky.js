/** The sky, the sun, high cloud, and a hint of hills beyond the ground that is known. */

import { THREE } from "nicegui-scene";
import { shadedMesh } from "./light.js";

const SHADER = {
  shared: "varying vec3 vRay;",

  vertex: /* glsl */ `
    vRay = position;
    gl_Position = (projectionMatrix * vec4(mat3(viewMatrix) * position, 1.0)).xyww;`,

  fragment: /* glsl */ `
    vec3 ray = normalize(vRay);
    vec3 haze = hazeTowards(ray);
    float up = max(ray.z, 0.0);
    vec3 zenith = mix(vec3(0.06, 0.2, 0.6), vec3(0.42, 0.45, 0.5), uOvercast);
    vec3 colour = mix(zenith, haze, exp(-4.2 * up));

    vec2 overhead = ray.xy / (up + 0.12);
    float veil = texture(uNoise, overhead * vec2(0.022, 0.07)).x
      * (0.5 + texture(uNoise, overhead * vec2(0.08, 0.3)).y);
    veil = smoothstep(0.55 - 0.5 * uOvercast, 1.05, veil) * smoothstep(0.02, 0.25, up);
    colour = mix(colour, vec3(0.86 - 0.2 * uOvercast), 0.5 * veil);

    float toSun = max(dot(ray, uSun), 0.0);
    float sun = 0.12 * pow(toSun, 24.0) + 0.5 * pow(toSun, 600.0) + smoothstep(0.99985, 0.99993, toSun);
    colour += vec3(1.0, 0.93, 0.78) * sun * (1.0 - uOvercast);

    vec4 crests = textureLod(uNoise, normalize(ray.xy) * 0.17, 0.0);
    for (int range = 0; range < 2; range++) {
      float crest = (0.05 - 0.02 * float(range)) * crests[range];
      vec3 hill = haze * mix(vec3(1.0), vec3(0.76, 0.8, 0.86), smoothstep(-0.01, 0.035 - 0.012 * float(range), ray.z));
      colour = mix(colour, hill, smoothstep(0.0008, 0.0, ray.z - crest));
    }
    gl_FragColor = vec4(colour, 1.0);`,
};

export function sky() {
  const dome = shadedMesh(new THREE.BoxGeometry(2, 2, 2), SHADER, {
    side: THREE.BackSide,
    depthWrite: false,
  });
  dome.renderOrder = 1; // after the ground, which hides half of it
  return dome;
}
