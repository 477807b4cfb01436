// Draws one result of `tones --format json`: a tile for each syllable, which plays when pressed.
//
//     parent.append(ToneView.render(result, { audio, corrected }), ToneView.legend());
//
// `audio` and `corrected` are optional. Each is a Blob, an AudioBuffer, or a function that gives
// one when it is first played. A third option, `wording`, replaces any of WORDING.
// Text only ever becomes text nodes, so it is never read as markup.
"use strict";

const ToneView = (() => {
  const MARKS = { right: "✓", wrong: "✗", unsure: "?", missing: "–" };
  const WORDING = {
    play: "Play",
    corrected: "Corrected",
    stop: "Stop",
    nothing: "No syllables were found.",
    said: "what was said",
    target: "the target, in the speaker’s range",
    press: "Press a syllable to hear it.",
    score: (right, all) => `${right} of ${all} right`,
    heard: (tone) => `heard ${tone}`,
    verdict: (name) => name,
    reason: (syllable) => syllable.reason,
  };
  const WIDTH = 64, HEIGHT = 72, SIDE = 7; // of a tile's drawing
  const HEADROOM = 0.2; // of the speaker's range, shown above and below it
  const LEAD_SECONDS = 0.03; // played before and after a syllable, and faded

  /** `element("p", "note", "some text", child)`. Children that are null or false are left out. */
  function element(tag, className, ...children) {
    const node = document.createElement(tag);
    if (className) node.className = className;
    node.append(...children.filter((child) => child || child === 0));
    return node;
  }

  function shape(tag, attributes, ...children) {
    const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    node.append(...children);
    return node;
  }

  function button(className, action, ...children) {
    const node = element("button", className, ...children);
    node.type = "button";
    node.addEventListener("click", action);
    return node;
  }

  // Sound

  let context, playing;

  /** A function that plays part of a recording, and lights each of `tiles` in its turn. */
  function player(source, tiles) {
    let buffer;
    return async (start = 0, end = Infinity) => {
      context ??= new AudioContext();
      await context.resume();
      buffer ??= await decoded(source);
      const node = new AudioBufferSourceNode(context, { buffer });
      const from = Math.max(start - LEAD_SECONDS, 0);
      const seconds = Math.max(Math.min(end + LEAD_SECONDS, buffer.duration) - from, 0);
      const began = context.currentTime;
      const fader = new GainNode(context, { gain: 0 });
      fader.gain.setTargetAtTime(1, began, LEAD_SECONDS / 4);
      fader.gain.setTargetAtTime(0, began + Math.max(seconds - LEAD_SECONDS, 0), LEAD_SECONDS / 4);
      stop();
      playing = node;
      node.onended = () => playing === node && stop();
      node.connect(fader).connect(context.destination);
      node.start(began, from, seconds);
      const heard = tiles.filter(({ syllable }) => syllable.end > start && syllable.start < end);
      (function light() {
        const now = playing === node ? from + context.currentTime - began : -1;
        for (const { syllable, tile } of heard) {
          tile.classList.toggle("tv-playing", syllable.start <= now && now < syllable.end);
        }
        if (playing === node) requestAnimationFrame(light);
      })();
    };
  }

  async function decoded(source) {
    const sound = typeof source === "function" ? await source() : source;
    return sound instanceof Blob ? context.decodeAudioData(await sound.arrayBuffer()) : sound;
  }

  function stop() {
    playing?.stop();
    playing = null;
  }

  // Contours

  /** The speaker's range in hertz or, where the result has none, that of its contours. */
  function rangeOf(result, syllables) {
    if (result.pitch_range) return result.pitch_range;
    const voiced = syllables.flatMap(said).filter(Boolean).sort((a, b) => a - b);
    const middle = voiced[voiced.length >> 1] ?? 180;
    return { low: middle / 1.4, high: middle * 1.4 };
  }

  const said = (syllable) => syllable.contour ?? syllable.f0 ?? [];

  /** `height` turns a share of the range into y. The line breaks where the voice does. */
  function curve(className, hertz, range, height) {
    const steps = hertz.map((value, place) => {
      if (!value) return "";
      const x = SIDE + ((WIDTH - 2 * SIDE) * place) / Math.max(hertz.length - 1, 1);
      const y = height(Math.log(value / range.low) / Math.log(range.high / range.low));
      return `${hertz[place - 1] ? "L" : "M"}${x.toFixed(1)} ${y.toFixed(1)}h0`;
    });
    return shape("path", { class: className, d: steps.join("") });
  }

  /** What was said and its target, over the five levels of Chao's scale. */
  function drawing(syllable, range) {
    const height = (share) => {
      const y = (HEIGHT * (1 + HEADROOM - share)) / (1 + 2 * HEADROOM);
      return Math.min(Math.max(y, 2), HEIGHT - 2);
    };
    const levels = [0, 0.25, 0.5, 0.75, 1].map((share) => `M0 ${height(share)}H${WIDTH}`);
    return shape(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, "aria-hidden": "true" },
      shape("path", { class: "tv-levels", d: levels.join("") }),
      curve("tv-said", said(syllable), range, height),
      curve("tv-target", syllable.target ?? [], range, height),
    );
  }

  // A result

  function tile(syllable, range, play, say) {
    const { text, base, expected, heard, verdict, reason } = syllable;
    const tone = verdict ? expected : heard;
    const node = button(
      `tv-tile tv-${verdict ?? "heard"}`,
      () => play(syllable.start, syllable.end),
      drawing(syllable, range),
      element("span", "tv-text", text),
      element("span", "tv-base", base, element("b", "", tone)),
      verdict && element("span", "tv-mark", MARKS[verdict], " ", outcome(syllable, say)),
    );
    node.title = reason ? say.reason(syllable) : heard && say.heard(heard);
    node.setAttribute("aria-label", `${text} ${base} ${tone} ${verdict ? say.verdict(verdict) : ""}`);
    node.disabled = !play || !heard;
    return node;
  }

  function outcome({ verdict, heard, expected }, say) {
    if (verdict === "wrong" && heard !== expected) return say.heard(heard);
    return verdict === "right" ? "" : say.verdict(verdict);
  }

  /** A bar of the four verdicts' shares. */
  function bar(totals, say = WORDING) {
    const parts = Object.keys(MARKS).filter((verdict) => totals[verdict]);
    const node = element("span", "tv-bar");
    for (const verdict of parts) {
      node.appendChild(element("i", `tv-${verdict}`)).style.flexGrow = totals[verdict];
    }
    node.title = parts.map((verdict) => `${totals[verdict]} ${say.verdict(verdict)}`).join(", ");
    return node;
  }

  function score(totals, say) {
    const all = Object.values(totals).reduce((sum, count) => sum + count);
    return element("span", "tv-score", say.score(totals.right, all), bar(totals, say));
  }

  function render(result, { audio, corrected, wording } = {}) {
    const say = { ...WORDING, ...wording };
    const syllables = result.words.flatMap((word) => word.syllables);
    const range = rangeOf(result, syllables);
    const tiles = [];
    const play = audio && player(audio, tiles);
    const playCorrected = corrected && player(corrected, tiles);
    const words = result.words.map((word) => {
      if (!word.syllables.length) return element("span", "tv-unread", word.text);
      const own = word.syllables.map((one) => ({ syllable: one, tile: tile(one, range, play, say) }));
      tiles.push(...own);
      return element("span", "tv-word", ...own.map(({ tile }) => tile));
    });
    const reasons = syllables
      .filter(({ reason, heard }) => reason && heard)
      .map((one) => {
        const name = element("b", "", `${one.text} ${one.base} ${one.expected}`);
        return element("li", `tv-${one.verdict}`, name, " ", say.reason(one));
      });
    const controls = element(
      "div",
      "tv-controls",
      play && button("tv-button", () => play(), "▶ ", say.play),
      playCorrected && button("tv-button", () => playCorrected(), "▶ ", say.corrected),
      play && button("tv-button", stop, "■ ", say.stop),
      result.totals && score(result.totals, say),
    );
    return element(
      "div",
      "tv",
      controls,
      element("div", "tv-tiles", ...(words.length ? words : [say.nothing])),
      reasons.length > 0 && element("ul", "tv-reasons", ...reasons),
      ...result.warnings.map((warning) => element("p", "tv-warning", warning)),
    );
  }

  function legend(wording) {
    const say = { ...WORDING, ...wording };
    const key = (className, label) => {
      const line = shape("path", { class: className, d: "M2 5H26" });
      return element("span", "", shape("svg", { viewBox: "0 0 28 10" }, line), label);
    };
    return element(
      "p",
      "tv tv-legend",
      key("tv-said", say.said),
      key("tv-target", say.target),
      element("span", "", say.press),
    );
  }

  return { render, legend, stop, bar, element, shape, WORDING };
})();
