const COLOURS = ["#2f6fce", "#e07b1a", "#2f9e66", "#d1485f", "#8a63c9", "#8c7a5b"];

start((data, run) => {
  const { entities } = data;
  const withId = new Map(entities.map((entity) => [entity.entity_id, entity]));
  for (const entity of entities) Object.assign(entity, { spellings: [], examples: [] });
  for (const name of ["spellings", "examples"]) for (const row of data[name]) entities[row.entity][name].push(row);
  for (const e of entities) e.keys = keysOf([e.entity_id, e.name, e.kb_name ?? "", ...e.spellings.map((s) => s.spelling)]);

  function open(entity) {
    byId("opened").replaceChildren(...describe(entity, run));
    openTab("entities");
  }
  const opener = (id, text) => (withId.has(id) ? h("button", { className: "link", onclick: () => open(withId.get(id)) }, text) : text);

  function list() {
    const found = search(entities, byId("search").value);
    const cells = (entity) => [opener(entity.entity_id, entity.name), entity.documents, entity.mentions];
    byId("found").replaceChildren(table(["entity", "documents", "mentions"], found, cells));
    found.length ? open(found[0]) : byId("opened").replaceChildren();
    openTab("entities");
  }
  byId("search").oninput = list;
  list();

  const top = entities.slice(0, 15).map((entity) => [opener(entity.entity_id, entity.name), entity.documents]);
  const changed = (row) => [row.change, opener(row.entity_id, row.name), row.mentions_before, row.mentions,
    row.other_id && [row.change === "merged" ? "into " : "from ", opener(row.other_id, row.other_name)]];
  const changes = Object.entries(run.changes).map(([change, count]) => `${number(count)} ${change}`).join(", ");
  byId("overview").append(...[
    card("Most used software, by documents", bars(top)),
    data.trend.length && card("Documents over time", trend(data.trend, entities)),
    card("How mentions were linked", bars(Object.entries(run.mentions_by_reason))),
    changes && card("Since the last update", h("p", {}, changes), table(["change", "entity", "before", "now", ""], data.changes, changed, 10)),
  ].filter(Boolean));

  const block = (row) => [row.block, row.size, row.seconds, row.peak_mib, row.attempts, row.state];
  const blocks = table(["block", "size", "seconds", "peak MiB", "attempts", "state"], run.blocks, block, 15);
  byId("run").append(...runCards(run), card("Blocks, slowest first", blocks));
  showQueue(data.review, run, opener);
});

// Only these schemes: anything else from a corpus stays text.
const address = (text) => (/^https?:\/\/\S+$/i.test(text) ? h("a", { href: text, rel: "noopener noreferrer", target: "_blank" }, text) : text);

function reason(text, evidence, run) {
  if (!evidence?.length) return text;
  const notes = evidence.map((note) => note.split(" ")).filter(([, weight]) => +weight !== 0);
  notes.sort((a, b) => Math.abs(b[1]) - Math.abs(a[1]));
  const line = ([feature, weight]) => h("div", { className: "dim" }, `${weight > 0 ? "+" : ""}${weight} ${run.meanings[feature]}`);
  return h("details", {}, h("summary", {}, text), notes.map(line));
}

function describe(entity, run) {
  const about = [
    ["id", entity.entity_id],
    ["type", entity.type],
    ["in the KB as", entity.kb_name],
    ["identifier", entity.external_id && address(entity.external_id)],
    ["developers", entity.developers.join(" · ")],
    ["versions", entity.versions.join(" · ")],
    ["URLs", entity.urls.slice(0, 4).map((url) => h("div", {}, address(url)))],
  ];
  const why = (row) => reason(row.linked_to ? `${row.reason} → ${row.linked_to}` : row.reason, row.evidence, run);
  const spelling = (row) => [row.spelling, row.mentions, why(row), row.score?.toFixed(2)];
  const example = (row) => h("blockquote", {}, row.before, h("mark", {}, row.marked), row.after, " ", dim(row.docid ?? ""));
  return [
    h("h2", {}, entity.name, dim(` ${number(entity.mentions)} mentions in ${number(entity.documents)} documents`)),
    facts(about),
    h("h3", {}, "Spellings"),
    table(["spelling", "mentions", "reason", "score"], entity.spellings, spelling, 10),
    ...(entity.examples.length ? [h("h3", {}, "Examples"), ...entity.examples.map(example)] : []),
  ];
}

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function trend(rows, entities) {
  const years = rows.map((row) => row.year);
  const monthly = Math.max(...years) - Math.min(...years) < 3 && rows.every((row) => row.month);
  const period = (row) => (monthly ? row.year * 12 + row.month - 1 : row.year);
  const label = (at) => (monthly ? `${Math.floor(at / 12)}-${String((at % 12) + 1).padStart(2, "0")}` : String(at));
  const first = Math.min(...rows.map(period));
  const length = Math.max(...rows.map(period)) - first + 1;
  const series = [];
  for (const row of rows) (series[row.entity] ??= Array(length).fill(0))[period(row) - first] += row.documents;
  const most = 2 * Math.ceil(Math.max(...series.flat()) / 2);
  const x = (at) => (length > 1 ? 60 + (510 * at) / (length - 1) : 315);
  const y = (value) => 290 - (275 * value) / most;
  const chart = svg("svg", { viewBox: "0 0 600 315", role: "img" });
  for (const value of [0, most / 2, most]) {
    chart.append(svg("line", { x1: 55, x2: 580, y1: y(value), y2: y(value), stroke: "var(--line)" }));
    chart.append(svg("text", { x: 48, y: y(value) + 4, "text-anchor": "end" }, number(value)));
  }
  for (let at = 0; at < length; at += Math.ceil(length / 8)) {
    chart.append(svg("text", { x: x(at), y: 310, "text-anchor": "middle" }, label(first + at)));
  }
  const legend = h("div", { className: "legend" });
  series.forEach((values, entity) => {
    const [colour, { name }] = [COLOURS[entity], entities[entity]];
    chart.append(svg("polyline", { points: values.map((v, at) => `${x(at)},${y(v)}`).join(" "), fill: "none", stroke: colour, "stroke-width": 2 }));
    const dot = (v, at) => svg("circle", { cx: x(at), cy: y(v), r: 3, fill: colour }, svg("title", {}, `${name}, ${label(first + at)}: ${v}`));
    chart.append(...values.map(dot));
    legend.append(h("span", {}, h("span", { style: `color: ${colour}` }, "● "), name));
  });
  return [chart, legend];
}

function showQueue(queue, run, opener) {
  const marks = new Map();
  let unsaved = false;
  function choice(row) {
    const buttons = ["same", "different"].map((decision) => h("button", { onclick: () => mark(decision) }, decision));
    function mark(decision) {
      marks.get(row) === decision ? marks.delete(row) : marks.set(row, decision);
      for (const button of buttons) button.ariaPressed = button.textContent === marks.get(row);
      unsaved = marks.size > 0;
      byId("save").disabled = !marks.size;
    }
    return h("div", { className: "choice" }, buttons);
  }
  const cells = (row) => [opener(row.a_entity_id, row.a), opener(row.b_entity_id, row.b), row.moves,
    row.kind === "near miss" ? "apart" : "together", row.score?.toFixed(2), reason(row.why, row.evidence, run), choice(row)];
  byId("queue").append(table(["name", "other name", "moves", "now", "score", "reason", "they are"], queue, cells));

  // The apostrophe keeps a spreadsheet from running a name as a formula; sameware takes it off again.
  const cell = (text) => `"${(text ?? "").replace(/^('*\s*[=+\-@]|'*[\t\r])/, "'$1").replaceAll('"', '""')}"`;
  byId("save").onclick = () => {
    // The decisions in force come along, so that saving over the old file loses none of them.
    const rows = [...run.decisions, ...[...marks].map(([row, decision]) => ({ ...row, decision }))];
    const lines = rows.map((row) => [row.a, row.b, row.decision, row.note].map(cell).join(","));
    const file = new Blob(["\ufeff", ["a,b,decision,note", ...lines, ""].join("\n")], { type: "text/csv" });
    h("a", { href: URL.createObjectURL(file), download: "decisions.csv" }).click();
    unsaved = false;
  };
  addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
}
