"use strict";
// Text reaches the page only as text nodes, never as markup.
const byId = (id) => document.getElementById(id);
const number = (value) => (value == null ? "" : value.toLocaleString("en", { maximumFractionDigits: 2 }));
const fold = (text) => text.normalize("NFKD").toLowerCase().replace(/[^\p{L}\p{N}+#]/gu, "") || text.trim();

function h(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat().filter((child) => child != null && child !== false));
  return element;
}

const card = (title, ...children) => h("div", { className: "card" }, h("h2", {}, title), ...children);
const dim = (text) => h("span", { className: "dim" }, text);

async function unpack(id) {
  const text = atob(byId(id).textContent);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function toRows([columns]) {
  const names = Object.keys(columns);
  return columns[names[0]].map((_, at) => {
    const row = {};
    for (const name of names) row[name] = columns[name][at];
    return row;
  });
}

async function start(show) {
  const [packed, run] = await Promise.all([unpack("packed-tables"), unpack("packed-run")]);
  const totals = Object.entries(run.counts).filter(([name]) => name !== "entities_in_kb" || run.kb);
  const label = (name) => name.replaceAll("_", " ").replace("kb", "the KB");
  byId("totals").append(...totals.map(([name, value]) => h("div", {}, h("b", {}, number(value)), label(name))));
  const tabs = [...document.querySelectorAll("[data-tab]")];
  for (const tab of tabs) tab.onclick = () => openTab(tab.dataset.tab);
  show(Object.fromEntries(Object.entries(packed).map(([name, table]) => [name, toRows(table)])), run);
  openTab(tabs[0].dataset.tab);
  document.body.dataset.ready = "true";
}

function openTab(name) {
  for (const tab of document.querySelectorAll("[data-tab]")) {
    tab.ariaPressed = tab.dataset.tab === name;
    byId(tab.dataset.tab).hidden = tab.dataset.tab !== name;
  }
}

// A page of rows at a time, so that a long list costs nothing until it is read.
function table(headers, items, cells, page = 25) {
  if (!items.length) return dim("None.");
  const body = h("tbody");
  const more = h("button", { className: "more", onclick: add });
  const cell = (value) => (typeof value === "number" ? h("td", { className: "number" }, number(value)) : h("td", {}, value));
  function add() {
    const shown = body.children.length;
    body.append(...items.slice(shown, shown + page).map((item) => h("tr", {}, cells(item).map(cell))));
    more.textContent = `Show more (${number(items.length - body.children.length)} left)`;
    more.hidden = body.children.length === items.length;
  }
  add();
  const head = headers.map((name, at) => h("th", { className: body.firstChild.children[at].className }, name));
  return h("div", {}, h("table", {}, h("thead", {}, h("tr", {}, head)), body), more);
}

function bars(items) {
  const most = Math.max(...items.map(([, value]) => value), 1e-9);
  const row = ([label, value]) => [
    h("div", {}, label),
    h("div", { className: "bar", style: `width: ${(100 * value) / most}%` }),
    h("div", { className: "number" }, number(value)),
  ];
  return h("div", { className: "bars" }, items.flatMap(row));
}

function facts(pairs) {
  const given = pairs.filter(([, value]) => value != null && value.length !== 0);
  return h("dl", {}, given.flatMap(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]));
}

function runCards(run) {
  const about = [
    ["finished", run.finished],
    ["method", run.settings.method],
    ["model", run.model.name],
    ["sameware", run.sameware],
  ];
  const fileName = (input) => [input.path, input.sha256.slice(0, 12)];
  return [
    card("Seconds per step", bars(Object.entries(run.seconds))),
    card("This run", facts(about), h("h3", {}, "Inputs"), table(["file", "SHA-256"], run.inputs, fileName, 8)),
  ];
}

// Each item has `keys`, its folded spellings. Exact matches come first, and otherwise the order is kept.
function search(items, query) {
  const wanted = fold(query);
  if (!wanted) return items;
  const found = items.filter((item) => item.keys.includes(wanted));
  const exact = (item) => item.keys.includes(`\n${wanted}\n`);
  return [...found.filter(exact), ...found.filter((item) => !exact(item))];
}

const keysOf = (texts) => `\n${texts.map(fold).join("\n")}\n`;
