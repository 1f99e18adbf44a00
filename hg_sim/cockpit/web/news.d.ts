/** What the server tells a page, and what the page answers. Vectors are east, north, up. */

type Triple = [number, number, number];

interface Spot {
  east_m: number;
  north_m: number;
}

interface GroundLayout {
  hash: string;
  west_m: number;
  north_m: number;
  cell_m: number;
  columns: number;
  rows: number;
}

interface Wing {
  name: string;
  group: "soviet" | "trainer" | "kingpost" | "topless";
  span_m: number;
  area_m2: number;
  hang_height_m: number;
  kingpost: boolean;
}

interface Sun {
  azimuth_deg: number;
  elevation_deg: number;
}

interface World {
  student: string;
  /** Null for a flight model that has none. */
  assist: number | null;
  ground: GroundLayout;
  /** Null for a site whose scenery is invented. */
  cover: GroundLayout | null;
  /** Red, green and blue, by the code of land cover. */
  map_colours: Record<number, Triple>;
  obstacles: { kind: "tree_line" | "fence" | "power_line"; points: Spot[] }[];
  /** The obstacles' trees: east, north and height. */
  trees: Triple[];
  /** The obstacles' posts and wires: two ends and a radius. */
  rods: [...Triple, ...Triple, number][];
  credits: string[];
  launch: Spot & { heading_deg: number };
  field: Spot & { reach_m: number; outline: Spot[]; aim: Spot };
  area: { west_m: number; east_m: number; south_m: number; north_m: number };
  wing: Wing;
  cloud_cover: number;
  wind_ms: number;
  wind_from_deg: number;
}

interface Frame {
  /** Counts the resets. */
  flight: number;
  tick: number;
  /** By the cockpit node's clock. */
  posted_s: number;
  feet_m: Triple;
  orientation: [number, number, number, number];
  pitch: number;
  roll: number;
}

/** A head tracker's pose, from looking straight ahead. Its axes are forward, left and up. */
interface Head {
  position_m: Triple;
  orientation: [number, number, number, number];
}

interface Status extends Spot {
  /** As in a frame. */
  flight: number;
  time_s: number;
  /** When it was posted, by the cockpit node's clock. */
  pulse_s: number;
  phase: "standing" | "walking" | "running" | "flying" | "landed" | "failed";
  altitude_m: number;
  agl_m: number;
  airspeed_ms: number;
  groundspeed_ms: number;
  heading_deg: number;
  track_deg: number;
  bank_deg: number;
  sideslip_deg: number;
  /** The strap's angles to the wing, forward and right. Both are 0 where the model has none. */
  hang_pitch_deg: number;
  hang_roll_deg: number;
  warnings_in_words: string[];
  crashed: boolean;
  /** A landing's `cause`, such as tree. It is empty after a failed launch, or a missed event. */
  crash_cause: string;
  stalled: boolean;
  stall_amount: number;
  source: string;
  pilot: "auto" | "manual" | "replay";
  paused: boolean;
  climb_ms: number;
  average_ms: number;
  tone: { frequency_hz: number; period_s: number; duty: number };
}

interface Windsock {
  top_m: Triple;
  wind_ms: Triple;
}

interface Cloud extends Spot {
  base_m: number;
  radius_m: number;
  depth_m: number;
  decaying: boolean;
}

interface Thermal extends Spot {
  id: number;
  radius_m: number;
  climb_ms: number;
  cloud: Cloud | null;
}

interface Result {
  /** It is "flying" for a lesson that a reset ended in the air. */
  outcome: "soft" | "hard" | "crash" | "failed" | "practised" | "flying";
  title: string;
  findings: string[];
  remark: string;
  figures: Record<string, string>;
  /** Null if the lesson has no criteria. */
  passed: boolean | null;
  /** Such as "with the autopilot". A pass with help is not the student's. */
  caveat: string;
  criteria: { asked: string; flown: string; met: boolean }[];
}

interface Task {
  title: string;
  briefing: string;
  criteria: string[];
}

interface Unit {
  symbol: string;
  per_si: number;
  /** The decimal places to show. With -1, round to tens. */
  digits: number;
}

/** The texts that the server sends are in these units already. */
type Units = Record<"length" | "distance" | "speed" | "wind" | "vertical" | "mass", Unit>;

/** Only what has changed since the last. */
interface News {
  world?: World;
  frame?: Frame;
  /** Null while no tracker is live. */
  head?: Head | null;
  status?: Status;
  sun?: Sun;
  /** The launch's, and then the field's. */
  windsocks?: Windsock[];
  thermals?: Thermal[];
  result?: Result | null;
  task?: Task | null;
  units?: Units;
  countdown?: number | null;
  recentre?: number;
  /** East, north and climb. */
  track?: Triple[];
  /** Signed bytes in base 64, over the world's area, in rows from the south. */
  lift?: { points: number; tenths_ms: string };
  refusal?: string;
}

/** +1 is pushed out, and right. */
interface BarPosition {
  pitch: number;
  roll: number;
}

interface Hands extends BarPosition {
  walk: number;
  turn: number;
  run: boolean;
  centre: boolean;
  stick: (BarPosition & { device: "gamepad" | "joystick_bar" | "mouse" }) | null;
  weight_shift: boolean;
  invert_pitch: boolean;
}

type Command = "reset" | "pause" | "autopilot";

interface Answer {
  hands: Hands | null;
  grab: boolean;
}
