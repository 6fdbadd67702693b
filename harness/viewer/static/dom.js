"use strict";
// Building elements and formatting figures. Text only ever enters a page as a text node.

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, value);
  }
  element.append(...children.flat().filter((child) => child !== null));
  return element;
}

function el(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Scroll a list to one of its items. `scrollIntoView` would move the whole page too. */
function reveal(list, item) {
  const above = item.offsetTop - 4;
  const below = item.offsetTop + item.offsetHeight + 4 - list.clientHeight;
  list.scrollTop = Math.min(Math.max(list.scrollTop, below), above);
}

/** Whether a key press is the page's to use, and not a shortcut of the browser or part of filling in a field. */
function isFreeKey(event) {
  const typing = event.composedPath()[0].matches?.("select, textarea, input:not([type=checkbox], [type=range])");
  return !(typing || event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey);
}

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const capitalised = (word) => word[0].toUpperCase() + word.slice(1);

// A report in another language brings its messages along. See harness/languages.
const { language: LANGUAGE = "en", messages: MESSAGES = "{}" } = document.currentScript.dataset;
const CATALOGUE = new Map(Object.entries(JSON.parse(MESSAGES)));
const tr = (message, fields) => (CATALOGUE.get(message) ?? message).replace(/\{(\w+)\}/g, (_, name) => fields[name]);

const UNKNOWN = "–";
const WHOLE = new Intl.NumberFormat(LANGUAGE, { maximumFractionDigits: 0 });
const THREE_DIGITS = new Intl.NumberFormat(LANGUAGE, { maximumSignificantDigits: 3 });
const PAWNS = new Intl.NumberFormat(LANGUAGE, { minimumFractionDigits: 2, useGrouping: false });
const COMPACT = new Intl.NumberFormat(LANGUAGE, { notation: "compact" });

function countText(count) {
  return Number.isFinite(count) ? WHOLE.format(count) : UNKNOWN;
}

function timeText(ns) {
  if (!Number.isFinite(ns)) return UNKNOWN;
  const [size, unit] = ns < 999.5e3 ? [1e3, "µs"] : ns < 999.5e6 ? [1e6, "ms"] : [1e9, "s"];
  return `${(ns < 1e12 ? THREE_DIGITS : WHOLE).format(ns / size)} ${unit}`;
}

/** A score is centipawns for White, or a mate such as "+M3". */
function scoreText(score) {
  if (score === null) return UNKNOWN;
  const text = typeof score === "string" ? score : (score > 0 ? "+" : "") + PAWNS.format(score / 100);
  return text.replace("-", "−");
}
