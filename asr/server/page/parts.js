// Small pieces that the three views share.

import { Problem } from "./api.js";
import { say } from "./wording.js";

export const { element } = ToneView;
export const byId = (id) => document.getElementById(id);

export function button(label, action) {
  const node = element("button", "", label);
  node.type = "button";
  node.addEventListener("click", action);
  return node;
}

/** A line that says what is happening or what went wrong, in whichever language is chosen. */
export class Message {
  constructor(id) {
    this.node = byId(id);
    this.show();
    document.addEventListener("wording", () => (this.node.textContent = this.text()));
  }

  /** `text` is a function, so that it can be asked again when the language changes. */
  show(text = () => "", isProblem = false) {
    this.text = text;
    this.node.textContent = text();
    this.node.classList.toggle("problem", isProblem);
  }

  problem(error) {
    if (error.name === "AbortError") return; // something newer took its place
    if (!(error instanceof Problem)) console.error(error);
    this.show(() => (say.problems[error.code] ?? say.problems.other)(error.message), true);
  }

  /** `action`, with any failure shown here. */
  guard(action) {
    return async (...given) => {
      try {
        await action(...given);
      } catch (error) {
        this.problem(error);
      }
    };
  }
}

/** A function that aborts the request it was last called for, and gives a signal for the next. */
export function onlyLatest() {
  let controller;
  return () => {
    controller?.abort();
    controller = new AbortController();
    return controller.signal;
  };
}

/** Call `take` with the files that are chosen in `input`, or dropped anywhere on `view`. */
export function acceptFiles(view, input, take) {
  const highlight = (on) => view.querySelector(".drop")?.classList.toggle("over", on);
  input.addEventListener("change", () => {
    if (input.files.length) take([...input.files]);
    input.value = "";
  });
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      if (view.hidden || !event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      highlight(type === "dragover");
      if (type === "drop") take([...event.dataTransfer.files]);
    });
  }
}

export function syllableNode(text, roman, tone) {
  const node = element("span", "syllable", element("small", "", roman), text);
  node.dataset.tone = tone;
  return node;
}

export function save(blob, name) {
  const link = Object.assign(element("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
