// Talking to the server. Every failure becomes a Problem, which has a plain message.

export class Problem extends Error {
  /** `code` is a key of `problems` in wording.js. */
  constructor(code, detail = "") {
    super(detail);
    this.code = code;
  }
}

let health;

async function reach(path, options = {}) {
  const headers = sessionStorage.apiKey ? { Authorization: `Bearer ${sessionStorage.apiKey}` } : {};
  const response = await fetch(path, { ...options, headers }).catch(unreachable);
  if (response.ok) return response;
  if (response.status === 401 && (await askForKey())) return reach(path, options);
  const { error } = await response.json().catch(unreachable);
  throw new Problem(error.code, error.message);
}

function unreachable(error) {
  throw error.name === "AbortError" ? error : new Problem("unreachable");
}

function askForKey() {
  const dialog = document.getElementById("key-dialog");
  const input = dialog.querySelector("input");
  input.value = "";
  dialog.showModal();
  return new Promise((resolve) => {
    const closed = () => resolve(input.validity.valid && (sessionStorage.apiKey = input.value));
    dialog.addEventListener("close", closed, { once: true });
  });
}

/** Post a form. A value may be text, a file, or a list of files. */
export async function post(path, fields, signal) {
  const body = new FormData();
  let bytes = 0;
  for (const [name, values] of Object.entries(fields)) {
    for (const value of [values].flat()) {
      body.append(name, value);
      bytes += value.size ?? 0;
    }
  }
  health ??= await (await reach("health")).json();
  const most = health.limits.upload_megabytes;
  if (bytes > most * 1e6) throw new Problem("too_big", most);
  return reach(path, { method: "POST", body, signal });
}

export async function exported(results, format) {
  const body = JSON.stringify({ results, format });
  return (await reach("v1/exports", { method: "POST", body })).blob();
}

/** The results for a file, as the server makes them. */
export async function* transcription(fields, signal) {
  const response = await post("v1/audio/transcriptions", { ...fields, stream: true }, signal);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let held = ""; ; ) {
    const { value, done } = await reader.read().catch(unreachable);
    if (done) throw new Problem("unreachable");
    const events = (held + value).split("\n\n");
    held = events.pop();
    for (const text of events) {
      const { error, result } = JSON.parse(text.slice("data: ".length));
      if (error) throw new Problem(error.code, error.message);
      if (!result) return;
      yield result;
    }
  }
}

/** Open a live stream. `ended` settles after its last result, or with its Problem. */
export async function liveStream(settings, onResult) {
  await reach("v1/models"); // a WebSocket doesn't say why it failed, so learn of the key here
  const hex = [...(sessionStorage.apiKey ?? "")].map((one) => one.charCodeAt(0).toString(16)).join("");
  const address = new URL("v1/live", location).href.replace(/^http/, "ws");
  const socket = new WebSocket(address, ["toneasr", `key.${hex}`]);
  await new Promise((resolve, reject) => {
    socket.onopen = resolve;
    socket.onclose = () => reject(new Problem("server_busy"));
  });
  const ended = new Promise((resolve, reject) => {
    socket.onclose = ({ code }) => (code === 1000 ? resolve() : reject(new Problem("unreachable")));
    socket.onmessage = ({ data }) => {
      const { error, ...result } = JSON.parse(data);
      if (error) reject(new Problem(error.code, error.message));
      else onResult(result);
    };
  });
  const send = (data) => socket.readyState === WebSocket.OPEN && socket.send(data);
  send(JSON.stringify(settings));
  return { send, ended, finish: () => send('{"type": "finish"}') };
}
