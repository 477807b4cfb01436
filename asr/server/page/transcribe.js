// Transcribe: a file or the microphone, to text that appears as it comes.

import { Problem, exported, liveStream, transcription } from "./api.js";
import { Recorder } from "./microphone.js";
import { Message, acceptFiles, byId, onlyLatest, save } from "./parts.js";
import { Transcript } from "./transcript.js";
import { say } from "./wording.js";

const SUFFIXES = { text: "txt", srt: "srt", vtt: "vtt", textgrid: "TextGrid" };
const MUTED_SECONDS = 4; // of nothing at all, after which we say so

const player = byId("player");
const message = new Message("transcribe-message");
const transcript = new Transcript(byId("transcript"), player, () => message.problem(new Problem("no_playback")));
const recorder = new Recorder(byId("listen"), "listen");
const nextRequest = onlyLatest();

let file; // what the transcript is of

function settings() {
  const traditional = byId("traditional").checked ? { traditional: true } : {};
  return { lexicon: byId("own-words").value, punctuate: true, ...traditional };
}

function setFile(chosen) {
  file = chosen;
  URL.revokeObjectURL(player.src);
  player.pause();
  if (file) player.src = URL.createObjectURL(file);
  player.hidden = byId("again").disabled = !file;
}

function show(result) {
  if (result) transcript.add(result);
  else transcript.clear();
  const empty = !transcript.words.length;
  byId("transcript-hint").hidden = empty;
  for (const button of byId("downloads").children) button.disabled = empty;
}

const transcribeFile = message.guard(async (chosen) => {
  recorder.stop?.();
  const signal = nextRequest();
  show(null);
  setFile(chosen);
  message.show(() => say.working);
  try {
    for await (const result of transcription({ file, ...settings() }, signal)) {
      show(result);
      const share = result.duration / player.duration;
      if (share < 1) message.show(() => `${say.working} ${Math.round(100 * share)}%`);
    }
  } catch (error) {
    if (error.code === "invalid_audio") setFile(null);
    throw error;
  }
  if (!transcript.words.length) throw new Problem("no_speech");
  message.show(() => say.warnings(transcript.finals.at(-1)).join("\n"));
});

async function listen() {
  const signal = nextRequest(); // a file that is dropped meanwhile takes over
  let stream, sent = 0, muted = false;
  await recorder.start(() => {
    while (stream && sent < recorder.blocks.length) stream.send(recorder.blocks[sent++]);
    if (muted === (muted = recorder.silent && recorder.seconds > MUTED_SECONDS)) return;
    if (muted) message.problem(new Problem("silence"));
    else message.show(() => say.listening);
  });
  show(null);
  setFile(null);
  message.show(() => say.listening);
  try {
    stream = await liveStream({ rate: recorder.rate, ...settings() }, (result) => signal.aborted || show(result));
    recorder.stopped.then(stream.finish);
    await stream.ended;
  } finally {
    recorder.stop?.();
    if (!signal.aborted) setFile(recorder.file());
  }
  signal.throwIfAborted();
  if (!transcript.words.length) throw new Problem("silence");
  message.show();
}

recorder.onPress(message.guard(listen));
acceptFiles(byId("transcribe-view"), byId("transcribe-file"), ([chosen]) => transcribeFile(chosen));
byId("again").addEventListener("click", () => transcribeFile(file));
byId("traditional").addEventListener("change", () => file && transcribeFile(file));
window.addEventListener("hashchange", () => recorder.stop?.());

for (const button of byId("downloads").children) {
  const download = async () => {
    const name = file?.name.replace(/\.[^.]*$/, "") ?? "recording";
    save(await exported(transcript.finals, button.value), `${name}.${SUFFIXES[button.value]}`);
  };
  button.addEventListener("click", message.guard(download));
}

function applyOptions() {
  transcript.node.classList.toggle("pinyin", byId("show-pinyin").checked);
  transcript.node.classList.toggle("toned", byId("show-tones").checked);
  byId("tone-key").hidden = !byId("show-tones").checked;
}
for (const id of ["show-pinyin", "show-tones"]) byId(id).addEventListener("change", applyOptions);
applyOptions();

byId("own-words").value = localStorage.words ?? "";
byId("own-words").addEventListener("input", ({ target }) => (localStorage.words = target.value));
