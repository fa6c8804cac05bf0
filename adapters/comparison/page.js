"use strict";
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const runs = data.runs.map((run) => ({
  ...run,
  settings: new Map(run.settings),
  columns: new Map(run.columns),
}));
// Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"];
const DASHES = ["solid", "dash", "dot", "dashdot"];

// Plotly reads tags in its labels, and names from the files have to stay text.
const asText = (name) => name.replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`);

function addChoice(fieldset, name, checked) {
  const box = Object.assign(document.createElement("input"), { type: "checkbox", checked });
  const label = document.createElement("label");
  label.append(box, " ", name);
  byId(fieldset).append(label);
  return { name, box };
}

const chosen = (choices) => choices.filter(({ box }) => box.checked).map(({ name }) => name);
const asCompared = addChoice("settings", "as compared", true);
const settings = data.settings.map((name) => addChoice("settings", name, false));
const opening = data.shown.filter((name) => data.columns.includes(name));
const columns = [...new Set([...opening, ...data.columns])].map((name) =>
  addChoice("columns", name, opening.includes(name)),
);

function groups() {
  const members = new Map();
  for (const run of runs) {
    const parts = chosen(settings).map((name) => `${name}=${run.settings.get(name) ?? "unset"}`);
    const label = [...(asCompared.box.checked ? [run.group] : []), ...parts].join(", ") || "all";
    members.set(label, [...(members.get(label) ?? []), run]);
  }
  return members;
}

function curve(run, column) {
  const values = run.columns.get(column) ?? [];
  const rows = [...values.keys()].filter((row) => values[row] !== null);
  return { name: run.name, x: rows.map((row) => run.x[row]), y: rows.map((row) => values[row]) };
}

function interpolated({ x, y }, places) {
  let next = 0;
  return places.map((place) => {
    while (next < x.length - 1 && x[next] < place) next += 1;
    if (next === 0 || x[next] <= place) return y[next];
    return y[next - 1] + ((y[next] - y[next - 1]) * (place - x[next - 1])) / (x[next] - x[next - 1]);
  });
}

function traces(label, members, column, number) {
  const measured = members.filter((run) => curve(run, column).x.length);
  if (!measured.length) return [];
  const curves = measured.map((run) => curve(run, column));
  const color = COLOURS[number % COLOURS.length];
  const { x } = curves.reduce((a, b) => (b.x.at(-1) < a.x.at(-1) ? b : a));
  const meanOf = (rows) => x.map((_, at) => rows.reduce((sum, row) => sum + row[at], 0) / rows.length);
  const seeds = new Map();
  measured.forEach(({ group, sample }, place) => {
    const key = JSON.stringify([group, sample]);
    seeds.set(key, [...(seeds.get(key) ?? []), interpolated(curves[place], x)]);
  });
  const table = [...seeds.values()].map(meanOf);
  const count = table.length;
  const mean = meanOf(table);
  const squares = x.map((_, at) => table.reduce((sum, row) => sum + (row[at] - mean[at]) ** 2, 0));
  const widths = squares.map((sum) => data.quantiles[count - 2] * Math.sqrt(sum / count / (count - 1)));
  const edge = (sign) => mean.map((y, at) => y + sign * widths[at]);
  const shared = { mode: x.length > 1 ? "lines" : "markers", legendgroup: String(number) };
  const behind = { ...shared, showlegend: false };
  const result = [];
  if (curves.length > 1 && byId("singly").checked) {
    const line = { color, width: 1 };
    result.push(...curves.map((one) => ({ ...behind, ...one, name: asText(one.name), line, opacity: 0.4 })));
  } else if (count > 1) {
    const band = { ...behind, x, line: { width: 0 }, hoverinfo: "skip" };
    result.push({ ...band, y: edge(-1) }, { ...band, y: edge(1), fill: "tonexty", fillcolor: `${color}30` });
  }
  const name = asText(label) + (curves.length > 1 ? ` (${curves.length} runs)` : "");
  const line = { color, width: 2.5, dash: DASHES[number % DASHES.length] };
  return [...result, { ...shared, x, y: mean, name, line }];
}

function draw() {
  for (const chart of byId("charts").children) Plotly.purge(chart);
  const shown = chosen(columns);
  const charts = shown.map(() => document.createElement("div"));
  byId("charts").replaceChildren(...charts);
  const members = [...groups()];
  shown.forEach((column, place) => {
    const lines = members.flatMap(([label, runs], number) => traces(label, runs, column, number));
    const layout = {
      xaxis: { title: { text: asText(data.xName) } },
      yaxis: { title: { text: asText(column) }, automargin: true },
      legend: { orientation: "h", y: -0.2 },
      hoverlabel: { namelength: -1 },
      showlegend: true,
      margin: { t: 30, r: 20 },
    };
    Plotly.newPlot(charts[place], lines, layout, { responsive: true, displaylogo: false });
  });
}

byId("outcome").textContent = `Verdict: ${data.outcome}`;
for (const { reference, other, outcome, reason } of data.verdicts) {
  const item = document.createElement("li");
  item.textContent = `${[reference, other].filter(Boolean).join(" and ")}: ${outcome}. ${reason}`;
  byId("verdicts").append(item);
}
if (data.stride > 1) byId("method").append(` The charts show one row in ${data.stride}.`);
document.querySelector("nav").addEventListener("change", draw);
draw();
