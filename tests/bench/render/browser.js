// Loads each page of `pages` into a frame of each width, and writes what is wrong with it into
// this page. A frame, because a headless window cannot be as narrow as a phone.
"use strict";

const WIDTHS = [1280, 1068, 600, 400]; // in between: the narrowest with two columns, and with one
const SLACK = 0.5;

const contains = (outer, inner) =>
  inner.left >= outer.left - SLACK && inner.right <= outer.right + SLACK &&
  inner.top >= outer.top - SLACK && inner.bottom <= outer.bottom + SLACK;
const overlap = (a, b) =>
  Math.min(a.right, b.right) - Math.max(a.left, b.left) > SLACK &&
  Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > SLACK;

// Every line of text that shows, in the charts and around them.
function labelsOf(page) {
  const labels = [];
  const walker = page.createTreeWalker(page.querySelector("main"), NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode;
    if (node.data.trim() === "" || node.parentElement.closest(".scroll, .flame, style, title")) {
      continue;
    }
    const screen = node.parentElement.closest(".wide, .narrow");
    if (screen && page.defaultView.getComputedStyle(screen).display === "none") {
      continue; // a hidden part of an SVG still has its boxes
    }
    const range = page.createRange();
    range.selectNodeContents(node);
    for (const box of range.getClientRects()) {
      labels.push({ node, box });
    }
  }
  return labels;
}

function* layoutFaults(page) {
  const root = page.documentElement;
  if (root.scrollWidth > root.clientWidth) {
    yield "the page scrolls sideways";
  }
  const labels = labelsOf(page);
  if (!labels.some(({ node }) => node.parentElement.closest(".chart"))) {
    yield "no chart has a label";
  }
  for (const [index, { node, box }] of labels.entries()) {
    if (!contains(node.parentElement.closest(".card, main").getBoundingClientRect(), box)) {
      yield `clipped: ${node.data}`;
    }
    for (const other of labels.slice(0, index)) {
      if (other.node !== node && overlap(box, other.box)) {
        yield `overlapping: ${node.data} and ${other.node.data}`;
      }
    }
  }
}

function* sortingFaults(page) {
  const table = page.querySelector("table.sortable");
  const titles = [...table.tHead.rows[0].cells];
  const title = titles.find((cell) => ["time", "change"].includes(cell.textContent));
  const count = table.tBodies[0].rows.length;
  for (const sign of [1, -1]) {
    title.querySelector("button").click();
    const keys = [...table.tBodies[0].rows].map((row) => Number(row.cells[title.cellIndex].dataset.key));
    const known = keys.filter((key) => !Number.isNaN(key)).sort((a, b) => sign * (a - b));
    if (keys.length !== count || known.length < 2 || known.some((key, i) => key !== keys[i])) {
      yield `not sorted: ${keys}`;
    }
  }
}

// The graph is that of pages.c: main takes 20 ms, and the odd function 15, of which 6 are in write.
function* flameFaults(page) {
  const frames = [...page.querySelectorAll(".flame p")];
  const names = frames.map((frame) => frame.textContent);
  if (frames.length !== 5 || !names[1].startsWith("<img src=x") || !frames[1].title.startsWith(names[1])) {
    yield `the flame graph has ${names}`;
  }
  const [main, odd, write, parse] = frames.map((frame) => frame.getBoundingClientRect());
  const isNear = (a, b) => Math.abs(a - b) < 2;
  if (!isNear(odd.width, 0.75 * main.width) || !isNear(write.width, 0.3 * main.width) ||
      !isNear(odd.top, main.bottom) || !isNear(write.top, odd.bottom) ||
      !isNear(parse.top, odd.top) || !isNear(parse.left, odd.right)) {
    yield "a frame is out of place";
  }
  const colours = frames.map((frame) => page.defaultView.getComputedStyle(frame).backgroundColor);
  const redness = colours.map((colour) => colour.match(/[\d.]+/g)).map(([red, , blue]) => red - blue);
  if (!(redness[1] > redness[0] && redness[0] > 0 && redness[3] < 0)) {
    yield `the frames' colours are ${colours}`;
  }
}

function* contentFaults(page, name) {
  const outside = page.querySelector("[src], [href]:not([href^='data:']), img, iframe, object");
  if (outside) {
    yield `refers to something outside: ${outside.outerHTML}`;
  }
  if ([...page.querySelectorAll("style")].some((style) => /url\(|@import/.test(style.textContent))) {
    yield "a style refers to something outside";
  }
  if (page.defaultView.performance.getEntriesByType("resource").length > 0) {
    yield "something was fetched";
  }
  const table = page.querySelector("table.sortable");
  if (name.startsWith("odd-") && !table.textContent.includes("<img src=x onerror=alert(1)>")) {
    yield "the odd name is not there as text";
  }
}

function load(name, width) {
  const frame = Object.assign(document.createElement("iframe"), { src: name, width, height: 800 });
  document.body.append(frame);
  return new Promise((resolve) => frame.addEventListener("load", () => resolve(frame)));
}

async function faultsOf(name) {
  const frame = await load(name, WIDTHS[0]);
  const page = frame.contentDocument;
  const faults = [...contentFaults(page, name), ...sortingFaults(page)];
  for (const width of WIDTHS) {
    frame.width = width;
    if (frame.clientWidth !== width || frame.contentWindow.innerWidth !== width) {
      faults.push(`the frame is not ${width} wide`);
    }
    const flames = name === "odd-gate.html" ? flameFaults(page) : [];
    faults.push(...[...layoutFaults(page), ...flames].map((fault) => `at ${width}: ${fault}`));
  }
  frame.remove();
  return faults;
}

function tell(name, faults) {
  const lines = faults.length > 0 ? faults.map((fault) => `FAULT ${name}: ${fault}`) : [`GOOD ${name}`];
  document.querySelector("pre").append(`\n${lines.join("\n")}\n`);
}

for (const name of pages) {
  faultsOf(name).catch((error) => [String(error)]).then((faults) => tell(name, faults));
}

load("chart.svg", WIDTHS[0]).then(({ contentDocument: chart, contentWindow: view }) => {
  const bar = chart.querySelector(".bar");
  const isWhole = !chart.querySelector("parsererror") && view.getComputedStyle(bar).fill !== "rgb(0, 0, 0)";
  tell("chart.svg", isWhole ? [] : ["it does not stand alone"]);
});
