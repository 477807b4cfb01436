// Recording, with a button that shows the level.

import { Problem } from "./api.js";
import { say } from "./wording.js";

const SILENT = 100; // a peak below this, of 32767, is a muted microphone

export class Recorder {
  /** `label` is the key of what `button` says while it isn't recording. */
  constructor(button, label) {
    this.button = button;
    this.label = label;
    this.show(false);
  }

  /** Resolves once sound is coming. `stopped` then settles when `stop` is called. */
  async start(onBlock = () => {}) {
    if (!navigator.mediaDevices) throw new Problem("microphone_insecure");
    // Noise suppression and echo cancelling both damage pitch.
    const audio = { noiseSuppression: false, echoCancellation: false };
    const context = new AudioContext();
    const stream = await navigator.mediaDevices.getUserMedia({ audio }).catch(({ name }) => {
      context.close();
      throw new Problem(name === "NotAllowedError" ? "microphone_refused" : "microphone_missing");
    });
    await context.audioWorklet.addModule("capture.js").catch(() => {
      release(stream, context);
      throw new Problem("unreachable");
    });
    const mono = { numberOfOutputs: 0, channelCount: 1, channelCountMode: "explicit" };
    const capture = new AudioWorkletNode(context, "capture", mono);
    Object.assign(this, { rate: context.sampleRate, blocks: [], peak: 0, seconds: 0 });
    capture.port.onmessage = ({ data }) => {
      const peak = data.reduce((most, sample) => Math.max(most, sample, -sample), 0);
      this.button.style.setProperty("--level", Math.sqrt(peak / 32767));
      this.peak = Math.max(this.peak, peak);
      this.seconds += data.length / this.rate;
      this.blocks.push(data);
      onBlock(data);
    };
    context.createMediaStreamSource(stream).connect(capture);
    this.stopped = new Promise((resolve) => {
      this.stop = () => {
        this.stop = capture.port.onmessage = null;
        this.show(false);
        release(stream, context);
        resolve();
      };
    });
    stream.getTracks()[0].onended = () => this.stop?.(); // it was unplugged
    this.show(true);
  }

  get silent() {
    return this.peak < SILENT;
  }

  /** The recording as a wav file. */
  file() {
    const bytes = this.blocks.reduce((sum, block) => sum + block.byteLength, 0);
    const format = [Uint32Array.of(16), Uint16Array.of(1, 1), Uint32Array.of(this.rate, 2 * this.rate), Uint16Array.of(2, 16)];
    const parts = ["RIFF", Uint32Array.of(36 + bytes), "WAVEfmt ", ...format, "data", Uint32Array.of(bytes)];
    return new File(parts.concat(this.blocks), "recording.wav", { type: "audio/wav" });
  }

  /** Pressing the button runs `session`, which calls `start`, and pressing it again stops. */
  onPress(session) {
    let running = false;
    this.button.addEventListener("click", async () => {
      if (running) return this.stop?.();
      running = true;
      await session();
      running = false;
    });
  }

  show(on) {
    this.button.classList.toggle("on", on);
    this.button.textContent = say[(this.button.dataset.text = on ? "stop" : this.label)];
  }
}

function release(stream, context) {
  for (const track of stream.getTracks()) track.stop();
  context.close();
}
