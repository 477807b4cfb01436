// Practise: read a prompt, record it, and see each syllable's verdict.

import { Problem, post } from "./api.js";
import { LISTS, PAIRS } from "./drills.js";
import { Recorder } from "./microphone.js";
import { Message, acceptFiles, button, byId, element, onlyLatest, syllableNode } from "./parts.js";
import { say } from "./wording.js";

const LONGEST_SECONDS = 300;
const TYPING_MILLISECONDS = 250;

const view = byId("practise-view");
const prompt = byId("prompt");
const language = byId("prompt-language");
const message = new Message("practise-message");
const recorder = new Recorder(byId("record"), "record");
const nextReading = onlyLatest();
const nextVerdicts = onlyLatest();
// The server learns the voice's range over a session, which helps most with single syllables.
const session = crypto.getRandomValues(new Uint32Array(4)).join("-");

let reading; // of the prompt
let attempt; // the last recording, the request that it went in, and its result

// The prompt

const read = message.guard(async () => {
  const signal = nextReading();
  const fields = { text: prompt.value.trim(), language: language.value };
  reading = fields.text ? await (await post("v1/readings", fields, signal)).json() : null;
  drawReading();
});

function drawReading() {
  const words = reading?.words ?? [];
  const syllables = words.flatMap((word) => word.syllables);
  const changed = ({ citation, expected }) => citation !== expected;
  const draw = (syllable) => {
    const node = syllableNode(syllable.text, syllable.roman, syllable.expected);
    node.classList.toggle("changed", changed(syllable));
    return node;
  };
  const shown = byId("reading");
  shown.replaceChildren(...words.map((word) => element("span", "", ...word.syllables.map(draw))));
  shown.className = `reading toned ${syllables.length > 8 ? "long" : ""}`;
  shown.lang = reading?.language ?? "";
  const notes = syllables.filter(changed).map((one) => say.changed(one.text, one.citation, one.expected));
  const unread = (reading?.unreadable ?? []).map(say.unreadable);
  byId("sandhi").textContent = [...[...new Set(notes)].slice(0, 3), ...unread].join(" ");
}

function promptChanged() {
  nextVerdicts();
  attempt = null;
  drawVerdicts();
  if (!recorder.stop) message.show();
  for (const { node, texts } of drills) {
    node.ariaCurrent = texts.includes(prompt.value) ? "true" : null;
    if (node.ariaCurrent) node.textContent = prompt.value;
  }
}

// Verdicts

const judge = message.guard(async (file, whenSilent) => {
  const fields = { file, text: prompt.value.trim(), language: language.value, session };
  message.show(() => say.working);
  const result = await (await post("v1/tones", fields, nextVerdicts())).json();
  if (!result.words.some((word) => word.syllables.some(({ heard }) => heard))) throw new Problem(whenSilent);
  attempt = { fields, result };
  drawVerdicts();
  byId("verdicts").scrollIntoView({ block: "nearest" });
  if (!result.totals) return message.show(); // with no text there is nothing to be right about
  const { wrong, missing, unsure } = result.totals;
  const faults = wrong + missing;
  message.show(() => (faults ? say.someWrong(faults) : unsure ? say.someUnsure : say.allRight));
  if (!faults && !unsure) current()?.node.classList.add("done");
});

function drawVerdicts() {
  const shown = byId("verdicts");
  ToneView.stop();
  if (!attempt) return shown.replaceChildren();
  const { fields, result } = attempt;
  const mend = () =>
    post("v1/tones", { ...fields, response_format: "corrected" }).then(
      (response) => response.blob(),
      (error) => (message.problem(error), Promise.reject(error)),
    );
  const options = { audio: fields.file, corrected: result.totals?.wrong ? mend : null, wording: say.drawing };
  shown.replaceChildren(
    ToneView.render({ ...result, warnings: say.warnings(result) }, options),
    ToneView.legend(say.drawing),
  );
  shown.classList.toggle("few", shown.querySelectorAll(".tv-tile").length <= 4);
}

function forgetAttempt() {
  attempt = null;
  drawVerdicts();
}

recorder.onPress(
  message.guard(async () => {
    nextVerdicts();
    forgetAttempt();
    await recorder.start(() => recorder.seconds > LONGEST_SECONDS && recorder.stop());
    message.show(() => say.speakNow);
    await recorder.stopped;
    if (recorder.silent) throw new Problem("silence");
    await judge(recorder.file(), "silence");
  }),
);

acceptFiles(view, byId("practise-file"), ([file]) => {
  forgetAttempt();
  judge(file, "no_speech");
});

// Drills. Each is a button with one or more texts, and Next goes through them all in order.

const drills = [];
const current = () => drills.find(({ texts }) => texts.includes(prompt.value));

function drill(texts) {
  const node = button(texts[0], () => {
    pick(texts[(texts.indexOf(prompt.value) + 1) % texts.length]);
    recorder.button.focus();
  });
  drills.push({ node, texts });
  return node;
}

function pick(text) {
  prompt.value = text;
  language.value = "";
  promptChanged();
  read();
}

function toneLabel(tone) {
  const node = element("span", "", tone);
  node.dataset.tone = tone;
  return node;
}

byId("pairs").classList.add("toned");
byId("pairs").append(
  element("span"),
  ...[1, 2, 3, 4, 5].map(toneLabel),
  ...PAIRS.flatMap((row, place) => [toneLabel(place + 1), ...row.map(drill)]),
);
for (const [name, texts] of Object.entries(LISTS)) {
  const heading = element("h2", "heading");
  heading.dataset.text = name;
  byId("lists").append(heading, element("div", "chips", ...texts.map((text) => drill([text]))));
}

byId("next").addEventListener("click", () => {
  const texts = drills.flatMap((one) => one.texts);
  pick(texts[(texts.indexOf(prompt.value) + 1) % texts.length]);
});

// The keyboard

let typing;
for (const input of [prompt, language]) {
  input.addEventListener("input", () => {
    promptChanged();
    clearTimeout(typing);
    typing = setTimeout(read, TYPING_MILLISECONDS);
  });
}

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (view.hidden || event.isComposing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const keys = target === prompt ? { enter: "record" } : target.closest("select, dialog") ? {} : { r: "record", n: "next" };
  if (!keys[key.toLowerCase()]) return;
  event.preventDefault();
  const pressed = byId(keys[key.toLowerCase()]);
  pressed.focus();
  pressed.click();
});

window.addEventListener("hashchange", () => recorder.stop?.());
document.addEventListener("wording", () => (drawReading(), drawVerdicts()));
pick("你好");
