// Lays out the class report from the JSON that report.py puts in the page.
"use strict";

(() => {
  const { element, bar } = ToneView;
  const report = JSON.parse(document.getElementById("report").textContent);
  const OPEN_UP_TO = 30; // recordings; in a larger report, each speaker's are drawn when opened

  const percent = (share) => (share == null ? "–" : `${Math.round(100 * share)}%`);
  const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
  const card = (title, ...children) => element("section", "card", element("h2", "", title), ...children);
  const mp3 = (text) =>
    text && (() => new Blob([Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0))]));

  function table(names, rows) {
    const row = (tag, cells) => element("tr", "", ...cells.map((cell) => element(tag, "", cell)));
    const body = element("tbody", "", ...rows.map((cells) => row("td", cells)));
    return element("div", "scrolling", element("table", "", element("thead", "", row("th", names)), body));
  }

  function scores() {
    const line = (name, { score, totals, tones }) => [
      name,
      element("span", "tv-score", element("b", "", percent(score)), bar(totals)),
      ...Object.values(totals),
      ...tones.map((share) => element("span", share !== null && share < 0.75 ? "weak" : "", percent(share))),
    ];
    const rows = report.students.map((student, place) => {
      const link = element("a", "", student.name);
      link.href = `#student-${place}`;
      link.onclick = () => void (document.getElementById(`student-${place}`).open = true);
      return line(link, student);
    });
    if (rows.length > 1) rows.push(line(element("b", "", "Everyone"), report.everyone));
    const tones = report.tones.map((tone) => `tone ${tone}`);
    return card(
      "Scores",
      table(["", "score", ...Object.keys(report.everyone.totals), ...tones], rows),
      element("p", "note", "Wrong and missing syllables count against a score. Unsure ones are left out of it."),
    );
  }

  /** The commonest mistakes of one kind, or nothing if there were none. */
  function mistakes(title, found, label) {
    const items = found.map(({ kind, times, chances, examples }) => {
      const meter = element("span", "meter");
      meter.appendChild(element("i")).style.width = percent(times / chances);
      return element(
        "li",
        "",
        element("b", "", label(...kind)),
        element("span", "note", `${times} of ${chances}`),
        meter,
        element("span", "examples", examples.join(" · ")),
      );
    });
    return items.length > 0 && card(title, element("ol", "mistakes", ...items));
  }

  function recording({ result, audio, corrected }) {
    return element(
      "article",
      "",
      element("h3", "", result.text),
      element("p", "note", result.audio),
      ToneView.render(result, { audio: mp3(audio), corrected: mp3(corrected) }),
    );
  }

  function student({ name, score, totals, recordings }, place) {
    const voice = recordings[0].result.pitch_range;
    const range = voice && `${Math.round(voice.low)}–${Math.round(voice.high)} Hz`;
    const summary = element(
      "summary",
      "",
      element("h2", "", name),
      element("span", "note", [counted(recordings.length, "recording"), range].filter(Boolean).join(" · ")),
      score !== null && element("span", "tv-score", percent(score), bar(totals)),
    );
    const node = element("details", "card", summary);
    node.id = `student-${place}`;
    const draw = () => node.children.length === 1 && node.append(...recordings.map(recording));
    node.addEventListener("toggle", draw);
    if (count <= OPEN_UP_TO || place === 0) {
      node.open = true;
      draw();
    }
    return node;
  }

  const count = report.students.reduce((sum, { recordings }) => sum + recordings.length, 0);
  const failures = report.failures.map((message) => element("li", "", message));
  const main = element(
    "main",
    "",
    element("h1", "", document.title),
    element("p", "note", counted(count, "recording")),
    failures.length > 0 && card("Recordings that couldn’t be used", element("ul", "", ...failures)),
    report.everyone.score !== null && scores(),
    element(
      "div",
      "columns",
      mistakes("Commonest confusions", report.confusions, (expected, heard) =>
        heard === expected ? `tone ${expected} misshapen` : `tone ${expected} heard as ${heard}`),
      mistakes("Hardest tone pairs", report.pairs, (first, second) => `${first} + ${second}`),
      mistakes("Other sounds", report.sounds, (written, heard) => `${heard || "nothing"} for ${written || "nothing"}`),
    ),
    ToneView.legend(),
    ...report.students.map(student),
  );
  document.body.append(main);
  addEventListener("beforeprint", () => {
    for (const node of main.querySelectorAll("details")) {
      node.open = true;
      node.dispatchEvent(new Event("toggle"));
    }
  });
})();
