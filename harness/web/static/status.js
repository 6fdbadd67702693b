"use strict";
// The parts that the live page and the lab's list of runs share.

const DOWNLOADS = { "report.docx": "Word", "tables.xlsx": "Excel" };

const extendAddress = (run) => `${HOME}lab?${new URLSearchParams({ extend: run })}`;
const sentence = (text) => capitalised(text).replace(/(?<![.?])$/, ".");

/** `base` is the run's address. The files of an earlier report are not offered, as they would pass for this one's. */
function reportLinks(report, base = "") {
  if (!report) return [];
  const files = report.current ? report.downloads : [];
  return [
    el("a", { href: `${base}report/index.html`, target: "_blank" }, report.current ? "Report" : "Earlier report"),
    ...files.map((name) => el("a", { href: `${base}report/${name}`, download: name }, DOWNLOADS[name])),
  ];
}

const remarkLines = (remarks) => remarks.map((text) => el("p", { class: text.startsWith("Warning") ? "warning" : "soft" }, text));

/** Replace an element's children only if they differ, so that a link is not taken from under a finger or the focus. */
function refill(element, children) {
  const fresh = el("div", {}, children);
  if (fresh.innerHTML !== element.innerHTML) element.replaceChildren(...fresh.childNodes);
}
