/** North up, and just large enough for the launch, the field and the track. */

import { newPen } from "../dom.js";
import { RAD_PER_DEG } from "../scalars.js";
import { numberIn } from "../units.js";
import { coverPicture, LIFT, liftPicture, reliefPicture, SINK } from "./layers.js";

const INK = "#17222c";
const FIELD = "rgb(255 255 255 / 0.4)";
const GLIDER = new Path2D("M 0 -9 L 13 6 L 0 2 L -13 6 Z");
const ARROW = new Path2D("M 0 14 L 7 2 H 2 V -14 H -2 V 2 H -7 Z");
/** The colour and the width of each kind of obstacle. */
const OBSTACLES = {
  tree_line: { strokeStyle: "#1d5a24", lineWidth: 7 },
  fence: { strokeStyle: "#6b4a22", lineWidth: 2 },
  power_line: { strokeStyle: "#c4169c", lineWidth: 2.5 },
};
const MARGIN = 1.5;
const WEAKEST_THERMAL_MS = 0.3;

export class FlightMap {
  #pen = newPen(1, 1);
  canvas = this.#pen.canvas;
  /** @type {News} */
  #known = {};
  /** @type {{world: World, ground: import("../ground.js").Ground}=} */
  #site;
  /** @type {[HTMLCanvasElement, World["area"]][]} */
  #land = [];
  /** @type {HTMLCanvasElement | undefined} */
  #lift;
  #centre = { east_m: 0, north_m: 0 };
  #pixelsPerM = 1;

  /**
   * @param {World} world
   * @param {import("../ground.js").Ground} ground
   */
  setWorld(world, ground) {
    if (this.#site?.ground !== ground) {
      const { cover, layout } = ground;
      this.#land = [[reliefPicture(ground), areaOf(layout, 0)]];
      if (cover)
        this.#land.push([coverPicture(cover, world.map_colours), areaOf(cover.layout, 0.5)]);
    }
    this.#site = { world, ground };
  }

  /** @param {News} news */
  onNews(news) {
    Object.assign(this.#known, news);
    if (news.lift) this.#lift = liftPicture(news.lift);
    const { status, units, thermals = [], track = [] } = this.#known;
    if (!(this.#site && status && units && this.canvas.clientWidth)) return;
    const { world } = this.#site;
    const passed = track.map(([east_m, north_m]) => ({ east_m, north_m }));
    this.#frame([world.launch, world.field, status, ...passed], world.field.reach_m);
    for (const [picture, area] of this.#land) this.#picture(picture, area);
    if (this.#lift) this.#picture(this.#lift, world.area);
    for (const thermal of thermals.filter((each) => each.climb_ms >= WEAKEST_THERMAL_MS)) {
      this.#circle(thermal, thermal.radius_m, `rgba(${LIFT}, 0.3)`, `rgb(${LIFT})`);
      this.#label(`+${numberIn(thermal.climb_ms, units.vertical)}`, ...this.#at(thermal));
    }
    this.#places(world);
    this.#track([...track, [status.east_m, status.north_m, status.climb_ms]]);
    this.#symbol(GLIDER, this.#at(status), status.heading_deg, "#ffb020");
    this.#legend(world, units);
  }

  /**
   * @param {Spot[]} spots
   * @param {number} roomM
   */
  #frame(spots, roomM) {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const [easts, norths] = [spots.map((at) => at.east_m), spots.map((at) => at.north_m)];
    const middle = (/** @type {number[]} */ all) => (Math.min(...all) + Math.max(...all)) / 2;
    const span = (/** @type {number[]} */ all) =>
      MARGIN * (Math.max(...all) - Math.min(...all) + 2 * roomM);
    this.#centre = { east_m: middle(easts), north_m: middle(norths) };
    this.#pixelsPerM = Math.min(width / span(easts), height / span(norths));
    this.canvas.width = width * devicePixelRatio;
    this.canvas.height = height * devicePixelRatio;
    this.#pen.scale(devicePixelRatio, devicePixelRatio);
    this.#pen.fillStyle = "#dfe5e0";
    this.#pen.fillRect(0, 0, width, height);
    Object.assign(this.#pen, { font: "12px sans-serif", lineJoin: "round", lineCap: "round" });
  }

  /**
   * @param {Spot} spot
   * @returns {[number, number]}
   */
  #at({ east_m, north_m }) {
    return [
      this.canvas.clientWidth / 2 + (east_m - this.#centre.east_m) * this.#pixelsPerM,
      this.canvas.clientHeight / 2 - (north_m - this.#centre.north_m) * this.#pixelsPerM,
    ];
  }

  /**
   * @param {HTMLCanvasElement} picture
   * @param {World["area"]} area
   */
  #picture(picture, { west_m, east_m, south_m, north_m }) {
    const [left, top] = this.#at({ east_m: west_m, north_m });
    const [right, bottom] = this.#at({ east_m, north_m: south_m });
    this.#pen.drawImage(picture, left, top, right - left, bottom - top);
  }

  /** @param {World} world */
  #places({ launch, field, obstacles }) {
    const pen = this.#pen;
    const through = (/** @type {Spot[]} */ spots) =>
      `M ${spots.map((it) => this.#at(it)).join("L")}`;
    if (field.outline.length) {
      const outline = new Path2D(`${through(field.outline)} Z`);
      Object.assign(pen, { fillStyle: FIELD, strokeStyle: INK, lineWidth: 1.5 }).fill(outline);
      pen.stroke(outline);
    } else this.#circle(field, field.reach_m, FIELD, INK);
    for (const { kind, points } of obstacles) {
      Object.assign(pen, OBSTACLES[kind]).stroke(new Path2D(through(points)));
    }
    for (const { kind, points } of obstacles) {
      const [[startX, startY], [endX, endY]] = points.map((it) => this.#at(it));
      this.#label(kind.replace("_", " "), 0.7 * startX + 0.3 * endX, 0.7 * startY + 0.3 * endY);
    }
    this.#circle(field.aim, 2 / this.#pixelsPerM, INK, INK);
    this.#circle(launch, 4 / this.#pixelsPerM, "#fff", INK);
    const [[fieldX, fieldY], [launchX, launchY]] = [this.#at(field), this.#at(launch)];
    this.#label("field", fieldX, fieldY + 14);
    this.#label("launch", launchX, launchY + 20);
  }

  /** @param {Triple[]} track */
  #track(track) {
    const pen = this.#pen;
    const points = track.map(([east_m, north_m]) => this.#at({ east_m, north_m }));
    pen.lineWidth = 2.5;
    for (let at = 1; at < track.length; at++) {
      pen.strokeStyle = track[at][2] > 0 ? "#0a8f3c" : INK;
      pen.stroke(new Path2D(`M ${points[at - 1]} L ${points[at]}`));
    }
  }

  /**
   * @param {World} world
   * @param {Units} units
   */
  #legend({ wind_ms, wind_from_deg, cover }, { wind, length }) {
    const pen = this.#pen;
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (wind_ms) this.#symbol(ARROW, [width - 34, 24], wind_from_deg, INK);
    this.#label(wind_ms ? `${numberIn(wind_ms, wind)} ${wind.symbol}` : "no wind", width - 34, 50);
    pen.fillStyle = "white"; // so that no thermal's label shows through
    pen.fillRect(0, 0, 136, 24);
    this.#label("lift", 22, 14, `rgb(${LIFT})`);
    this.#label("sink", 54, 14, `rgb(${SINK})`);
    this.#label("climbing", 102, 14, "#0a8f3c");
    if (!cover) this.#label("no land cover", width - 50, height - 12);
    const pixelsPerUnit = this.#pixelsPerM / length.per_si;
    const most = 110 / pixelsPerUnit;
    const decade = 10 ** Math.floor(Math.log10(most));
    const scale = decade * ([5, 2].find((times) => times * decade <= most) ?? 1);
    pen.fillStyle = INK;
    pen.fillRect(12, height - 12, scale * pixelsPerUnit, 3);
    this.#label(`${scale} ${length.symbol}`, 12 + (scale * pixelsPerUnit) / 2, height - 22);
  }

  /**
   * @param {Spot} spot
   * @param {number} radiusM
   * @param {string} fillStyle
   * @param {string} strokeStyle
   */
  #circle(spot, radiusM, fillStyle, strokeStyle) {
    const pen = Object.assign(this.#pen, { fillStyle, strokeStyle, lineWidth: 1.5 });
    pen.beginPath();
    pen.arc(...this.#at(spot), radiusM * this.#pixelsPerM, 0, 2 * Math.PI);
    pen.fill();
    pen.stroke();
  }

  /**
   * @param {Path2D} shape
   * @param {[number, number]} place
   * @param {number} turnedDeg
   * @param {string} fillStyle
   */
  #symbol(shape, place, turnedDeg, fillStyle) {
    const pen = Object.assign(this.#pen, { fillStyle, strokeStyle: INK, lineWidth: 1.5 });
    pen.save();
    pen.translate(...place);
    pen.rotate(turnedDeg * RAD_PER_DEG);
    pen.fill(shape);
    pen.stroke(shape);
    pen.restore();
  }

  /**
   * @param {string} words
   * @param {number} x
   * @param {number} y
   */
  #label(words, x, y, fillStyle = INK) {
    const pen = Object.assign(this.#pen, { fillStyle, strokeStyle: "#fff", lineWidth: 3 });
    pen.textAlign = "center";
    pen.textBaseline = "middle";
    pen.strokeText(words, x, y);
    pen.fillText(words, x, y);
  }
}

/**
 * @param {GroundLayout} layout
 * @param {number} margin the cells that a picture reaches beyond the outermost points
 */
function areaOf({ west_m, north_m, cell_m, columns, rows }, margin) {
  return {
    west_m: west_m - margin * cell_m,
    east_m: west_m + (columns - 1 + margin) * cell_m,
    south_m: north_m - (rows - 1 + margin) * cell_m,
    north_m: north_m + margin * cell_m,
  };
}
