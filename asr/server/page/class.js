// Class: one prompt and everyone's recordings, to a report.

import { Problem, post } from "./api.js";
import { Message, acceptFiles, button, byId, element, onlyLatest, save } from "./parts.js";
import { say } from "./wording.js";

const message = new Message("class-message");
const nextRequest = onlyLatest();
const files = new Map(); // by name, so that a new take replaces the old

let report;

function drawFiles() {
  const chips = [...files.keys()].map((name) => {
    const chip = button(`${name} ×`, () => {
      files.delete(name);
      drawFiles();
      byId("class-files").focus();
    });
    chip.ariaLabel = say.remove(name);
    return chip;
  });
  byId("class-list").replaceChildren(...chips);
}

const makeReport = message.guard(async () => {
  const text = byId("class-prompt").value.trim();
  if (!text) throw new Problem("no_text");
  if (!files.size) throw new Problem("no_files");
  message.show(() => say.working);
  const fields = { text, title: text.length > 30 ? say.report : text, files: [...files.values()] };
  report = await (await post("v1/reports", fields, nextRequest())).text();
  const frame = Object.assign(element("iframe"), { src: "frame.html", title: say.report });
  frame.addEventListener("load", () => frame.contentWindow.postMessage(report, "*"), { once: true });
  byId("report").replaceChildren(frame);
  byId("save-report").hidden = false;
  message.show(() => say.reportReady);
  byId("save-report").scrollIntoView();
});

acceptFiles(byId("class-view"), byId("class-files"), (chosen) => {
  for (const file of chosen) files.set(file.name, file);
  drawFiles();
  message.show();
});
byId("class-form").addEventListener("submit", (event) => {
  event.preventDefault();
  makeReport();
});
byId("save-report").addEventListener("click", () => save(new Blob([report], { type: "text/html" }), "report.html"));
document.addEventListener("wording", drawFiles);
