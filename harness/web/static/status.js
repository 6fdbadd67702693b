"use strict";
// What a run's state comes to, for the live page and the lab's list.

const QUIET_S = 20;
const DOWNLOADS = { "report.docx": "Word", "tables.xlsx": "Excel" };

/** Its word, its tone, and a notice if it needs one. */
function runStatus({ created, running, complete, behind, foreign, ending, in_run: inRun, quiet_s: quiet, lab }) {
  const resume = lab?.own ? "" : "The run stopped early. The same command resumes it.";
  if (lab?.failure) return ["Failed", "", lab.failure];
  if (ending === "stopped") return ["Stopped", "", resume];
  if (!created) return running ? ["Starting", "active", "The very first start takes up to a minute, to compile."] : [lab?.own ? "Stopped" : "No run", ""];
  if (foreign) return ["Unreadable", "", "Another program has saved the CSV files. The report still reads them."];
  if (behind) return ["Catching up", "active"];
  if (ending === "finished") return ["Finished", "done"];
  if (running || inRun) return [complete ? "Finishing" : "Running", "active"];
  if (complete) return ["Finished", "done"];
  if (running === false) return ["Stopped", "", resume];
  // It is written by another machine, so only its files can tell.
  const [size, unit] = quiet < 120 ? [1, "s"] : quiet < 7200 ? [60, "min"] : [3600, "h"];
  return quiet < QUIET_S ? ["Running", "active"] : [`Nothing new for ${countText(quiet / size)} ${unit}`, ""];
}

/** `base` is the run's address. */
function reportLinks(report, base = "") {
  if (!report) return [];
  return [
    el("a", { href: `${base}report/index.html`, target: "_blank" }, report.current ? "Report" : "Earlier report"),
    ...report.downloads.map((name) => el("a", { href: `${base}report/${name}`, download: name }, DOWNLOADS[name])),
  ];
}

/** Replace an element's children only if they differ, so that a link is not taken from under a finger or the focus. */
function refill(element, children) {
  const fresh = el("div", {}, children);
  if (fresh.innerHTML !== element.innerHTML) element.replaceChildren(...fresh.childNodes);
}
