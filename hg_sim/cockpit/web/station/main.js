/** What the instructor's page does in the browser: the map, and the instructor's own controls. */

import { element, find } from "../dom.js";
import { withGround } from "../ground.js";
import { Controls } from "../input/controls.js";
import { Link } from "../link.js";
import { FlightMap } from "./map.js";

const map = new FlightMap();
const showWorld = withGround((world, ground) => map.setWorld(world, ground));
// It has no stick and no saved options, since on one computer those would be the student's.
const options = { keysShiftWeight: true, stickShiftsWeight: true, invertPitch: false };
const controls = new Controls(() => link.send(), options);
const station = find("meta[name=station]", HTMLMetaElement).content;
const link = new Link(`instructor?station=${station}`, {
  onLost: (reason) => document.querySelector("hg-map")?.setAttribute("data-lost", reason),
  onNews(news) {
    document.querySelector("hg-map")?.removeAttribute("data-lost");
    if (news.world) showWorld(news.world);
    map.onNews(news);
    // The pad is on show while the instructor has the controls.
    controls.listening = document.querySelector("hg-pad")?.checkVisibility() ?? false;
  },
  answer: () => controls.answer(),
});

customElements.define(
  "hg-map",
  class extends HTMLElement {
    connectedCallback() {
      this.append(map.canvas);
    }
  },
);

customElements.define(
  "hg-pad",
  class extends HTMLElement {
    connectedCallback() {
      const knob = element("i");
      this.replaceChildren("Drag the bar, or use W A S D", knob);
      const follow = (/** @type {PointerEvent} */ event) => {
        const { pitch, roll } = controls.point(event, this.getBoundingClientRect());
        knob.style.translate = `${roll * 200}% ${-pitch * 200}%`;
        link.send();
      };
      this.onpointerdown = (/** @type {PointerEvent} */ event) => {
        this.setPointerCapture(event.pointerId);
        follow(event);
      };
      this.onpointermove = (/** @type {PointerEvent} */ event) =>
        this.hasPointerCapture(event.pointerId) && follow(event);
      this.onlostpointercapture = () => {
        knob.style.translate = "";
        controls.releasePointer();
      };
    }
  },
);
