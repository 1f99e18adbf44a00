/** The pilot's page, put together. */

import { find } from "./dom.js";
import { withGround } from "./ground.js";
import { offerHeadset } from "./headset/session.js";
import { showResult, TaskCard } from "./hud/cards.js";
import { FieldWind } from "./hud/field_wind.js";
import { Instrument } from "./hud/instrument.js";
import { setUpMenu } from "./hud/menu.js";
import { Overlays } from "./hud/overlays.js";
import { Sound } from "./hud/sound.js";
import { Controls } from "./input/controls.js";
import { Stick } from "./input/stick.js";
import { Link } from "./link.js";
import { Playback } from "./playback.js";
import { preferences } from "./preferences.js";
import { Stage } from "./scene/stage.js";
import { screenOf } from "./screen.js";
import { ServerClock } from "./server_clock.js";

const MOUSE_TRAVEL = 0.7; // of the window's shorter side, from one end of the bar's travel to the other

const canvas = find("#view", HTMLCanvasElement);
const screen = screenOf(location.search);
const overlays = new Overlays();
const instrument = new Instrument();
const taskCard = new TaskCard();
const fieldWind = new FieldWind();
const serverClock = new ServerClock();
const playback = new Playback();
const stick = new Stick();
const controls = new Controls(() => link.send(), preferences, stick);
/** @type {Sound | undefined} */
let sound;
/** @type {Units | undefined} */
let units;
/** Whether the news is a change, and not the state that a new connection is told first. */
let upToDate = false;

export const stage = openStage();
const showWorld = withGround((world, ground) => stage.setWorld(world, ground));

const link = new Link("pilot", {
  onNews,
  answer: () =>
    screen.viewOnly || document.querySelector("#calibrating[open]")
      ? handsOff()
      : controls.answer(),
  onLost(reason) {
    upToDate = false;
    serverClock.forget();
    stage.trackedHead.set(null, performance.now() / 1000);
    taskCard.forgetFlight();
    overlays.showLost(reason);
  },
});

find("#instrument", HTMLElement).append(instrument.canvas);
find("#address-fault", HTMLElement).textContent = screen.fault;
document.body.classList.toggle("view-only", screen.viewOnly);
controls.listening = !screen.viewOnly;
if (!screen.viewOnly) listenToPilot();
requestAnimationFrame(drawOnScreen);

function listenToPilot() {
  const tell = (/** @type {string} */ words) => overlays.notice.tell(words);
  setUpMenu((command) => link.send({ command }), tell);
  offerHeadset(stage, draw, tell);
  for (const gesture of ["click", "pointerup", "keydown"])
    addEventListener(gesture, startSound, { capture: true });
  addEventListener("preferences", () => preferences.mouseIsBar || controls.releasePointer());
  canvas.onpointermove = (event) => {
    if (preferences.mouseIsBar) moveBar(event);
    else if (event.buttons) stage.eye.turnBy(event.movementX, event.movementY);
  };
  // The cards take the pointer so that they can be scrolled, but the bar must not stick under one.
  find("main", HTMLElement).onpointermove = (event) => {
    if (preferences.mouseIsBar && event.pointerType === "mouse") moveBar(event);
  };
  canvas.onpointerdown = (event) => canvas.setPointerCapture(event.pointerId);
  canvas.onlostpointercapture = (event) => {
    stage.eye.letGo();
    if (event.pointerType === "touch") controls.releasePointer();
  };
}

function openStage() {
  try {
    return new Stage(canvas, instrument.canvas, screen);
  } catch (error) {
    overlays.showLost("This browser cannot draw the view. Switch on its WebGL 2.");
    throw error;
  }
}

/** @param {PointerEvent} event */
function moveBar(event) {
  const size = MOUSE_TRAVEL * Math.min(innerWidth, innerHeight);
  controls.point(event, new DOMRect((innerWidth - size) / 2, (innerHeight - size) / 2, size, size));
}

/** A browser allows no sound before a gesture, and does not count keys such as Esc and Alt as one. */
function startSound() {
  if (!navigator.userActivation.hasBeenActive) return;
  sound ??= new Sound(new AudioContext());
  sound.wake();
}

/** @returns {Answer} */
function handsOff() {
  controls.answer(); // which discards a grab that is pending
  return { hands: null, grab: false };
}

/** @param {News} news */
function onNews({ world, frame, status, windsocks, thermals, result, countdown, ...rest }) {
  if (world) {
    overlays.world = world;
    find("#credits", HTMLElement).textContent = world.credits.join(". ");
    showWorld(world);
  }
  const nowS = performance.now() / 1000;
  if (frame || status)
    serverClock.onStamp(Math.max(frame?.posted_s ?? 0, status?.pulse_s ?? 0), nowS);
  if (frame) playback.add(frame);
  if (rest.head !== undefined) stage.trackedHead.set(rest.head, nowS);
  units = rest.units ?? units;
  if (rest.task !== undefined) taskCard.set(rest.task);
  if (windsocks) fieldWind.set(windsocks);
  if (status && units) {
    instrument.show(status, units);
    overlays.showStatus(status, units);
    taskCard.follow(status);
    fieldWind.follow(status, units);
    stage.glider.setStatus(status);
    sound?.follow(status);
  }
  if (rest.sun) stage.setSun(rest.sun);
  if (windsocks) stage.windsocks.set(windsocks);
  if (thermals) stage.clouds.set(thermals);
  if (result !== undefined || !upToDate) showResult(result ?? null);
  if (countdown !== undefined || !upToDate) overlays.showCountdown(countdown ?? null);
  if (typeof countdown === "number") sound?.count(countdown);
  if (rest.recentre && upToDate) {
    stick.recentre();
    stage.headset.recentre();
  }
  if (rest.refusal) overlays.notice.tell(rest.refusal);
  upToDate = true;
}

/** A headset asks for its own frames. */
function drawOnScreen() {
  requestAnimationFrame(drawOnScreen);
  if (!stage.renderer.xr.isPresenting) draw();
}

function draw() {
  const nowS = performance.now() / 1000;
  const pose = playback.at(serverClock.at(nowS));
  if (pose) {
    stage.draw(pose, nowS);
    overlays.showBar(pose);
  }
}
