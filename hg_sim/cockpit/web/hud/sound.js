/** The vario's tones, the wind in the wires, and the countdown. */

import { preferences } from "../preferences.js";
import { clamp } from "../scalars.js";

const AHEAD_S = 0.15; // a little longer than from one status to the next
const EDGE_S = 0.004; // so that a beep does not click
const TONE_GAIN = 0.12;
const LOUDEST_WIND_MS = 28;

export class Sound {
  #audio;
  #tone;
  #toneGain;
  #windFilter;
  #windGain;
  #nextBeepS = 0;

  /** @param {AudioContext} audio */
  constructor(audio) {
    this.#audio = audio;
    this.#tone = new OscillatorNode(audio, { type: "triangle" });
    this.#toneGain = new GainNode(audio, { gain: 0 });
    this.#tone.connect(this.#toneGain).connect(audio.destination);
    this.#tone.start();

    const buffer = new AudioBuffer({ length: 3 * audio.sampleRate, sampleRate: audio.sampleRate });
    buffer.copyToChannel(
      Float32Array.from({ length: buffer.length }, () => 2 * Math.random() - 1),
      0,
    );
    const noise = new AudioBufferSourceNode(audio, { buffer, loop: true });
    this.#windFilter = new BiquadFilterNode(audio, { type: "lowpass", Q: 2 });
    this.#windGain = new GainNode(audio, { gain: 0 });
    noise.connect(this.#windFilter).connect(this.#windGain).connect(audio.destination);
    noise.start();
  }

  /** A browser may hold the sound back, until it is asked again during a gesture. */
  wake() {
    if (this.#audio.state !== "running") this.#audio.resume();
  }

  /**
   * Each status schedules a moment of sound, so the sound stops when the statuses do.
   * @param {Status} status
   */
  follow(status) {
    const nowS = this.#audio.currentTime;
    const share = clamp(status.airspeed_ms / LOUDEST_WIND_MS, 0, 1);
    const loudness = preferences.windNoise && !status.paused ? 0.7 * share ** 1.6 : 0;
    this.#windGain.gain.cancelScheduledValues(nowS).setTargetAtTime(loudness, nowS, 0.1);
    this.#windGain.gain.setTargetAtTime(0, nowS + 0.5, 0.1);
    this.#windFilter.frequency.setTargetAtTime(150 + 1700 * share, nowS, 0.1);
    if (preferences.varioTones && !status.paused && status.phase === "flying") {
      this.#beep(status.tone, nowS);
    }
  }

  /** @param {number} leftS 0 is the signal to go */
  count(leftS) {
    const audio = this.#audio;
    const pip = new OscillatorNode(audio, { frequency: leftS ? 520 : 1040 });
    pip.connect(new GainNode(audio, { gain: 0.25 })).connect(audio.destination);
    pip.start();
    pip.stop(audio.currentTime + (leftS ? 0.15 : 0.6));
  }

  /**
   * @param {Status["tone"]} tone
   * @param {number} nowS
   */
  #beep({ frequency_hz, period_s, duty }, nowS) {
    if (!frequency_hz) return;
    const gain = this.#toneGain.gain;
    if (this.#nextBeepS <= nowS) this.#tone.frequency.setValueAtTime(frequency_hz, nowS);
    else this.#tone.frequency.setTargetAtTime(frequency_hz, nowS, 0.03);
    if (duty >= 1) {
      gain.cancelScheduledValues(nowS).setTargetAtTime(TONE_GAIN, nowS, EDGE_S);
      gain.setTargetAtTime(0, nowS + 2 * AHEAD_S, EDGE_S);
      this.#nextBeepS = nowS + 2 * AHEAD_S;
      return;
    }
    this.#nextBeepS = Math.max(this.#nextBeepS, nowS);
    while (this.#nextBeepS < nowS + AHEAD_S) {
      gain.setTargetAtTime(TONE_GAIN, this.#nextBeepS, EDGE_S);
      gain.setTargetAtTime(0, this.#nextBeepS + duty * period_s, EDGE_S);
      this.#nextBeepS += period_s;
    }
  }
}
