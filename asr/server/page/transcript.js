// A transcript on the page: words that play when pressed, and light up as the recording plays.

import { element, syllableNode } from "./parts.js";

const MARGIN_SECONDS = 0.04; // played before and after a word

export class Transcript {
  constructor(node, player, onPlayFailure) {
    Object.assign(this, { node, player, onPlayFailure });
    this.clear();
    node.addEventListener("keydown", (event) => this.move(event));
    player.addEventListener("play", () => this.follow());
    player.addEventListener("pause", () => (this.until = Infinity));
  }

  clear() {
    Object.assign(this, { finals: [], words: [], partial: null, until: Infinity });
    this.node.replaceChildren();
  }

  /** A result takes the place of the partial one, if there is one. */
  add(result) {
    const { node } = this;
    const atEnd = node.scrollHeight - node.scrollTop - node.clientHeight < 80;
    this.partial?.remove();
    const draw = (word) => (result.final ? this.playable(word) : element("span", "word", ...spelled(word)));
    const line = element("p", result.final ? "" : "partial", ...result.words.map(draw));
    if (result.words.length) node.append(line);
    if (result.final) this.finals.push(result);
    this.partial = result.final ? null : line;
    if (atEnd) node.scrollTop = node.scrollHeight;
  }

  playable(word) {
    const button = element("button", "word", ...spelled(word));
    button.ariaLabel = word.text;
    button.tabIndex = this.words.length ? -1 : 0; // one stop for Tab; the arrows do the rest
    button.addEventListener("click", () => this.play(word));
    this.words.push({ word, button });
    return button;
  }

  play({ start, end }) {
    if (this.player.hidden) return; // the microphone is still on
    this.player.currentTime = Math.max(start - MARGIN_SECONDS, 0);
    this.until = end + MARGIN_SECONDS;
    this.player.play().catch((error) => error.name === "AbortError" || this.onPlayFailure());
  }

  follow() {
    const now = this.player.currentTime;
    if (now >= this.until) this.player.pause();
    this.lit?.classList.remove("playing");
    if (this.player.paused) return;
    this.lit = this.words.find(({ word }) => word.start <= now && now < word.end)?.button;
    this.lit?.classList.add("playing");
    requestAnimationFrame(() => this.follow());
  }

  move(event) {
    const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    const next = this.words[this.words.findIndex(({ button }) => button === event.target) + step];
    if (!next) return;
    event.preventDefault();
    for (const { button } of this.words) button.tabIndex = button === next.button ? 0 : -1;
    next.button.focus();
  }
}

/** A word that isn't written a syllable at a time, such as 2024 or App, stays whole. */
function spelled({ text, syllables, punctuation }) {
  const apart = syllables.map((one) => one.text).join("") === text;
  const nodes = apart
    ? syllables.map((one) => syllableNode(one.text, one.roman, one.heard))
    : [syllableNode(text, syllables.map((one) => one.roman).join(" "), "")];
  return [...nodes, punctuation && element("span", "mark", punctuation)];
}
