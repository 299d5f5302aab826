"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);

function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  set(element, attributes).textContent = text;
  return parent.appendChild(element);
}

function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

// Colours

const [BLUE, GREY, RED] = [[0, 0, 255], [208, 208, 208], [255, 0, 0]];

function colour(value) {
  const share = Math.min(Math.abs(value) / 4, 1);
  const end = value < 0 ? BLUE : RED;
  return `rgb(${GREY.map((grey, at) => Math.round(grey + share * (end[at] - grey)))})`;
}

// Tiles. A block is one quantity of one layer, with a row for each receiving unit.

const SENDERS = { hidden: "input", output: "hidden" };
const BANDS = [
  [
    { key: "senders", title: "sender activations", name: "activation", byPattern: true, wide: true },
  ],
  [
    { key: "w", title: "weights", name: "weight", wide: true },
    { key: "b", title: "bias" },
    { key: "net", title: "net", name: "net input", byPattern: true },
    { key: "a", title: "a", name: "activation", byPattern: true },
    { key: "target", title: "target", byPattern: true },
    { key: "error", title: "E", name: "error", byPattern: true },
    { key: "de_da", title: "dE/da", byPattern: true },
    { key: "de_dnet", title: "dE/dnet", byPattern: true },
  ],
  [
    { key: "de_dw", title: "dE/dw", byPattern: true, wide: true },
    { key: "de_db", title: "dE/db", byPattern: true },
    { key: "sum_w", title: "summed dE/dw", wide: true },
    { key: "sum_b", title: "summed dE/db" },
  ],
];
const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const MOST_LABELLED = 10;

const compact = ["hidden", "output"].some((layer) => {
  const weights = data.frames[0][layer].w;
  return Math.max(weights.length, weights[0].length) > MOST_LABELLED;
});
const tiles = [];
let chosen = null;

const frame = () => data.frames[byId("epoch").valueAsNumber];

function matrix(layer, block) {
  const values = frame()[layer][block.key];
  return block.byPattern ? values[byId("pattern").selectedIndex] : values;
}

function subject({ layer, block, row, column }) {
  const [sender, receiver] = [`${SENDERS[layer]} ${column + 1}`, `${layer} ${row + 1}`];
  const name = block.name ?? block.title;
  if (block.key === "senders") return `${name} of ${sender}`;
  return block.wide ? `${name} from ${sender} to ${receiver}` : `${name} of ${receiver}`;
}

function addBlock(band, layer, block) {
  const table = add(add(band, "div", { class: "block" }), "table", { id: `${layer}-${block.key}` });
  const values = matrix(layer, block);
  add(table, "caption", {}, block.title);
  const labelled = !compact && band.children.length === 1;
  if (block.wide && !compact) {
    const head = add(table, "tr");
    if (labelled) add(head, "td");
    values[0].forEach((_, at) => add(head, "th", { scope: "col" }, `${SENDERS[layer]} ${at + 1}`));
  }
  const grid = values.map((rowValues, row) => {
    const line = add(table, "tr");
    const label = block.key === "senders" ? "" : `${layer} ${row + 1}`;
    if (labelled) add(line, "th", { scope: "row" }, label).style.minWidth = "4.2rem";
    return rowValues.map((_, column) => {
      const button = add(add(line, "td"), "button", { tabindex: row || column ? -1 : 0 });
      const tile = { layer, block, row, column, button };
      // Safari does not focus a button that is clicked.
      button.addEventListener("click", () => button.focus());
      button.addEventListener("focus", () => {
        table.querySelector('[tabindex="0"]').tabIndex = -1;
        button.tabIndex = 0;
        choose(tile);
      });
      button.addEventListener("keydown", (event) => {
        const move = MOVES[event.key];
        if (!move || event.altKey || event.metaKey) return;
        event.preventDefault();
        grid[row + move[0]]?.[column + move[1]]?.focus();
      });
      tiles.push(tile);
      return button;
    });
  });
}

function choose(tile) {
  chosen?.button.removeAttribute("aria-current");
  chosen = tile;
  tile.button.setAttribute("aria-current", "true");
  const pattern = tile.block.byPattern ? `pattern ${data.names[byId("pattern").selectedIndex]}, ` : "";
  byId("readout").value = `${pattern}epoch ${frame().epoch}: ${tile.button.getAttribute("aria-label")}`;
  byId("swatch").style.background = tile.button.style.background;
}

// JSON has no infinity, so a number that overflowed arrives as null.
function brief(value) {
  if (value === null) return "overflow";
  const size = Math.abs(value);
  if (size && (size < 1e-4 || size >= 1e5)) return value.toExponential(3);
  return String(Number(value.toPrecision(4)));
}

function showNetwork() {
  for (const tile of tiles) {
    const value = matrix(tile.layer, tile.block)[tile.row][tile.column];
    tile.button.textContent = compact ? "" : brief(value);
    tile.button.setAttribute("aria-label", `${subject(tile)} = ${value ?? "overflow"}`);
    tile.button.style.background = colour(value);
    tile.button.style.color = value < -2 ? "#fff" : "#000";
  }
  const text = `epoch ${frame().epoch}: ${data.loss} = ${frame().total}`;
  byId("epoch-value").value = text;
  byId("epoch").setAttribute("aria-valuetext", text);
  if (chosen) choose(chosen);
}

// The error curve

const { epochs, errors } = data.curve;
const MARGIN = { left: 52, right: 24, top: 10, bottom: 22 };
const lastEpoch = Math.max(epochs.at(-1), 1);
const highest = errors.reduce((most, error) => Math.max(most, error)) || 1;
let plot = null;

function ticks(most, leastStep = 0) {
  const power = 10 ** Math.floor(Math.log10(most / 5));
  const round = [1, 2, 5, 10].map((unit) => unit * power).find((step) => most / step <= 6);
  const step = Math.max(round, leastStep);
  const count = Math.floor(most / step) + 1;
  return Array.from({ length: count }, (_, at) => Number((at * step).toPrecision(6)));
}

function drawCurve() {
  const svg = byId("curve");
  const { width, height } = svg.getBoundingClientRect();
  const x = (epoch) => MARGIN.left + (epoch / lastEpoch) * (width - MARGIN.left - MARGIN.right);
  const y = (error) => MARGIN.top + (1 - error / highest) * (height - MARGIN.top - MARGIN.bottom);
  svg.replaceChildren();
  for (const error of ticks(highest)) {
    add(svg, "line", { class: "grid", x1: x(0), x2: x(lastEpoch), y1: y(error), y2: y(error) });
    add(svg, "text", { x: x(0) - 8, y: y(error) + 4, "text-anchor": "end" }, brief(error));
  }
  for (const epoch of ticks(lastEpoch, 1)) {
    add(svg, "text", { x: x(epoch), y: height - 4, "text-anchor": "middle" }, epoch);
  }
  const points = epochs.map((epoch, at) => `${x(epoch).toFixed(1)},${y(errors[at]).toFixed(1)}`);
  add(svg, "polyline", { class: "line", points: points.join(" ") });
  const shown = add(svg, "line", { class: "shown", y1: y(0), y2: y(highest) });
  plot = { x, y, shown, read: add(svg, "circle", { class: "read", r: 4 }) };
  showCurve();
}

function showCurve() {
  const at = byId("curve-epoch").valueAsNumber;
  const text = `epoch ${epochs[at]}: ${data.measure} = ${errors[at]}`;
  byId("curve-value").value = text;
  byId("curve-epoch").setAttribute("aria-valuetext", text);
  set(plot.read, { cx: plot.x(epochs[at]), cy: plot.y(errors[at]) });
  set(plot.shown, { x1: plot.x(frame().epoch), x2: plot.x(frame().epoch) });
}

// So that nobody copies the tiles of one epoch while the curve names a far later one.
function followCurve() {
  const epoch = epochs[byId("curve-epoch").valueAsNumber];
  byId("epoch").value = Math.max(0, data.frames.findLastIndex((each) => each.epoch <= epoch));
  showNetwork();
}

function readCurveAt(epoch) {
  const at = epochs.findIndex((other) => other >= epoch);
  byId("curve-epoch").value = at < 0 ? epochs.length - 1 : at;
  showCurve();
}

// Start

byId("summary").textContent = data.summary;
byId("curve-title").textContent = `${data.measure} by epoch`;
byId("scale").style.background = `linear-gradient(to right, ${[-4, 0, 4].map(colour)})`;
for (const note of data.notes) add(byId("notes"), "li", {}, note);
for (const name of data.names) add(byId("pattern"), "option", {}, name);
byId("epoch").max = data.frames.length - 1;
byId("curve-epoch").max = epochs.length - 1;
document.body.classList.toggle("compact", compact);
for (const layer of ["hidden", "output"]) {
  for (const blocks of BANDS) {
    const band = add(byId(layer), "div", { class: "band" });
    for (const block of blocks) if (block.key in data.frames[0][layer]) addBlock(band, layer, block);
  }
}

byId("pattern").addEventListener("change", showNetwork);
byId("epoch").addEventListener("input", () => {
  showNetwork();
  readCurveAt(frame().epoch);
});
byId("curve-epoch").addEventListener("input", () => {
  showCurve();
  followCurve();
});
byId("curve").addEventListener("click", (event) => {
  const offset = event.clientX - byId("curve").getBoundingClientRect().left - plot.x(0);
  readCurveAt(Math.round(offset / (plot.x(1) - plot.x(0))));
  followCurve();
});
window.addEventListener("resize", drawCurve);
showNetwork();
drawCurve();
