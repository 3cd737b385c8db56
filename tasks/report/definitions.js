start((data, run) => {
  const withId = new Map(data.definitions.map((row) => [row.id, row]));
  for (const row of data.definitions) row.keys = keysOf([row.definition, row.symbol ?? "", row.paper]);
  const worded = (row) =>
    h("div", {}, h("code", {}, row.symbol ?? ""), " ", row.definition, " ", dim(`${row.unit ? `[${row.unit}] ` : ""}${row.paper}`));

  const concepts = new Map();
  for (const row of data.concepts) {
    if (!concepts.has(row.concept_id)) concepts.set(row.concept_id, { ...row, members: [], keys: "" });
    concepts.get(row.concept_id).members.push(withId.get(row.id));
    concepts.get(row.concept_id).keys += withId.get(row.id).keys;
  }
  const pairs = data.candidates.map((pair) => ({ ...pair, a: withId.get(pair.id_a), b: withId.get(pair.id_b) }));
  for (const pair of pairs) pair.keys = pair.a.keys + pair.b.keys;

  function list() {
    const query = byId("search").value;
    const members = ({ members: all }) => [
      ...all.slice(0, 12).map(worded),
      all.length > 12 && h("details", {}, h("summary", {}, `${number(all.length - 12)} more`), all.slice(12).map(worded)),
    ];
    const concept = (row) => [row.name, row.papers, members(row)];
    byId("concepts")?.replaceChildren(table(["concept", "papers", "symbol and wording in each paper"], search([...concepts.values()], query), concept));
    const verdict = (pair) => (pair.equivalent == null ? "not judged" : pair.equivalent ? "equivalent" : "not equivalent");
    const cells = (pair) => [worded(pair.a), worded(pair.b), pair.score.toFixed(2), verdict(pair)];
    const cut = pairs.length < run.counts.candidates ? `The best ${number(pairs.length)}; all are in candidates.parquet.` : "";
    byId("pairs").replaceChildren(dim(cut), table(["definition", "other definition", "score", "verdict"], search(pairs, query), cells));
  }
  byId("search").oninput = list;
  list();
  byId("run").append(...runCards(run));
  if (data.comparison) {
    const headers = Object.keys(data.comparison[0]).map((name) => name.replaceAll("_", " "));
    byId("clusters").append(h("h2", {}, "One-paper-out cross-validation"), table(headers, data.comparison, Object.values));
  }
});
