"use strict";
// Names are the user's own text. They reach the page only as text nodes, and Plotly only through `plain`.

const {factors, lists, tests} = JSON.parse(document.getElementById("data").textContent);
const FALSE_DISCOVERIES = 0.05, MOST_ROWS = 1000;
const COLOURS = ["#1f5fa8", "#d9730d", "#2f855a", "#9b3d8f", "#7b8794", "#b7791f"];
const state = {key: "rank_ic_t", direction: -1, bySize: true};

const $ = id => document.getElementById(id);
const distinct = key => [...new Set(factors.map(factor => factor[key]))];
const fixed = digits => value => value.toFixed(digits).replace(/^-(?=[0.]+$)/, "");
const percent = digits => value => `${fixed(digits)(100 * value)}%`;
const chance = value => value < 0.001 ? "<0.001" : value.toFixed(3);
const holds = row => row.q_value !== null && row.q_value < FALSE_DISCOVERIES;
const address = factor => `#${encodeURIComponent(factor.scaled_feature)}`;
const link = (factor, text) => element("a", {href: address(factor), title: text}, text);
const plain = text => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const MEASURES = [
  ["rank_ic", "Rank IC", fixed(3), "The mean daily Spearman correlation with the label."],
  ["rank_ic_t", "t", fixed(1), "Noise passes ±1.96 one time in twenty, overlapping labels allowed for."],
  ["q_value", "q", chance, "The share of false discoveries to expect, if you keep this factor and all with a lower q."],
  ["ic", "IC", fixed(3), "The mean daily Pearson correlation: what a linear model sees."],
  ["mean_spread", "Spread", percent(2), "The top leg's mean label less the bottom leg's, over one horizon."],
  ["sharpe", "Sharpe", fixed(2), "The spread's annualised Sharpe ratio, before costs."],
  ["top_turnover", "Turnover", percent(0), "The share of the top leg that is new after one horizon."],
  ["break_even_cost", "Break-even", value => `${(1e4 * value).toFixed(0)} bp`,
    "The cost of each purchase or sale that would use up the spread."],
  ["coverage", "Coverage", percent(0), "The share of labelled rows that have a value."],
].map(([key, title, format, meaning]) => ({key, title, format, meaning}));

const TEST_COLUMNS = [
  {key: "other_recipe", title: "Against"},
  {key: "measure", title: "Measure", show: test => test.measure === "ic" ? "IC" : "Rank IC"},
  {key: "mean", title: "This", format: fixed(4)},
  {key: "other_mean", title: "That", format: fixed(4)},
  {key: "difference", title: "Difference", format: fixed(4)},
  {key: "t", title: "t", format: fixed(1)},
  {key: "q_value", title: "q", format: chance},
  {key: "untested_because", title: "Verdict", show: test =>
    Math.abs(test.difference) < 1e-12 ? "no difference"
      : test.untested_because ?? (holds(test) ? "more than noise" : "may be noise")},
];

function table(columns, rows, {heading = column => column.title, current} = {}) {
  const className = column => column.format ? "" : "text";
  const cell = (column, row) => {
    const value = row[column.key];
    const shown = column.show ? column.show(row) : value === null ? "–" : (column.format ?? String)(value);
    const isMarked = column.key === "q_value" && holds(row);
    const title = value === null && row.untested_because || "";
    return element("td", {className: isMarked ? "holds" : className(column), title}, shown);
  };
  const headings = columns.map(column =>
    element("th", {className: className(column), title: column.meaning ?? ""}, heading(column)));
  const lines = rows.map(row =>
    element("tr", {className: row === current ? "current" : ""}, ...columns.map(column => cell(column, row))));
  return element("table", {}, element("thead", {}, element("tr", {}, ...headings)), element("tbody", {}, ...lines));
}

function compare(one, other) {
  const [a, b] = [one[state.key], other[state.key]];
  if (a === null || b === null) return (a === null) - (b === null);
  if (typeof a === "string") return state.direction * a.localeCompare(b, undefined, {numeric: true});
  return state.direction * (state.bySize ? Math.abs(a) - Math.abs(b) : a - b);
}

function sortBy({key, format}) {
  const isAgain = key === state.key && !state.bySize;
  const bestFirst = format && key !== "q_value" ? -1 : 1;
  Object.assign(state, {key, bySize: false, direction: isAgain ? -state.direction : bestFirst});
  showOverview();
}

function showOverview() {
  const judged = factors.filter(factor => factor.label === $("label").value);
  const words = $("search").value.toLowerCase().split(/\s+/), recipe = $("recipe");
  const found = judged.filter(factor =>
    words.every(word => factor.scaled_feature.toLowerCase().includes(word))
    && (!recipe.selectedIndex || factor.recipe === recipe.value));
  const columns = [
    {key: "feature", title: "Factor", show: factor => link(factor, factor.feature)},
    {key: "recipe", title: "Recipe"},
    ...MEASURES,
  ];
  const heading = column => element("button", {onclick: () => sortBy(column)}, column.title);
  const made = table(columns, found.sort(compare).slice(0, MOST_ROWS), {heading});
  const sorted = made.tHead.rows[0].cells[columns.findIndex(column => column.key === state.key)];
  sorted.setAttribute("aria-sort", state.bySize ? "other" : state.direction > 0 ? "ascending" : "descending");
  $("factors").replaceChildren(made);

  $("verdict").textContent = judged.every(factor => factor.q_value === null)
    ? `No column could be tested: ${judged[0].untested_because}.`
    : `${judged.filter(holds).length} of ${judged.length} columns hold at a false discovery rate of 5%.`;
  $("shown").textContent = `Showing ${Math.min(found.length, MOST_ROWS)} of ${judged.length}`
    + (state.bySize ? ", the largest |t| first." : ".") + " Click a heading to sort, or a factor to open it.";
}

function charts(factor, recipes) {
  const dates = lists[factor.last_dates];
  const line = (y, name = "") => ({x: dates, y, name: plain(name), mode: dates.length > 1 ? "lines" : "markers"});
  const bars = (names, y) => ({type: "bar", x: names.map(plain), y, width: Math.min(0.8, names.length / 6)});
  const horizons = factors.filter(other => other.scaled_feature === factor.scaled_feature)
    .sort((one, other) => one.horizon - other.horizon);
  const horizon = other => other.horizon === null ? other.label : `${other.horizon}: ${other.label}`;
  return [
    ["Quantile returns", "The mean label of each fifth, from the lowest values to the highest.",
      [bars(["1", "2", "3", "4", "5"], factor.quantile_returns)], ".2~%"],
    ["Cumulative spread", "Long the top leg and short the bottom one, summed and before costs.",
      [line(factor.cumulative_spreads)], ".1~%"],
    ["Cumulative rank IC", "A steady slope is a factor that keeps working. Recipes that rank alike share a line.",
      [factor, ...recipes.filter(other => other !== factor)].map(each => line(each.cumulative_ics, each.recipe))],
    ["Decay", "The rank IC against each label, by its horizon in dates.",
      [bars(horizons.map(horizon), horizons.map(other => other.rank_ic))]],
    ["Rank IC by year", "Whether it worked in each year, or in just a few.",
      [bars(lists[factor.year_names], factor.year_ics)]],
    ["Rank IC by industry", "The same correlation, taken within each industry.",
      [bars(lists[factor.industry_names], factor.industry_ics)]],
    ["Turnover", "The share of each leg that is new after one horizon.",
      [line(factor.top_turnovers, "top"), line(factor.bottom_turnovers, "bottom")], ".0%"],
    ["Coverage", "The share of labelled rows that have a value.", [line(factor.coverages)], ".0%"],
  ].filter(([, , [first]]) => first.y?.some(y => y !== null));
}

function draw([title, meaning, traces, tickformat]) {
  const chart = element("div", {className: "chart"});
  $("charts").append(element("figure", {},
    element("figcaption", {}, element("h3", {}, title), element("p", {className: "note"}, meaning)), chart));
  // Plotly paints the last trace on top, and that should be the first.
  const layered = traces.map((trace, n) => ({...trace, legendrank: n, marker: {color: COLOURS[n % COLOURS.length]}}));
  Plotly.newPlot(chart, layered.reverse(), {
    margin: {t: 8, r: 8, b: 24, l: 40},
    font: {family: getComputedStyle(chart).fontFamily},
    legend: {orientation: "h", y: 1, yanchor: "bottom"},
    xaxis: {type: traces[0].type === "bar" ? "category" : "date", automargin: true, fixedrange: true},
    yaxis: {tickformat, rangemode: "tozero", automargin: true, fixedrange: true},
  }, {responsive: true, displayModeBar: false});
}

// A pair is stored once, in either order.
function testsOf(factor) {
  const negated = value => value === null ? null : -value;
  const turned = test => ({
    ...test, recipe: test.other_recipe, other_recipe: test.recipe, mean: test.other_mean, other_mean: test.mean,
    difference: negated(test.difference), t: negated(test.t),
  });
  return tests.filter(test => test.feature === factor.feature && test.label === factor.label)
    .flatMap(test => [test, turned(test)]).filter(test => test.recipe === factor.recipe);
}

function showFactor(factor) {
  const recipes = factors.filter(other => other.feature === factor.feature && other.label === factor.label);
  $("name").textContent = `${factor.feature} · ${factor.recipe}`;
  $("finding").textContent = factor.untested_because
    ? `Its rank IC was not tested: ${factor.untested_because}.`
    : `Its rank IC is ${factor.rank_ic.toFixed(3)} over ${factor.date_count} dates,`
      + ` with t = ${factor.rank_ic_t.toFixed(1)}.`
      + ` Allowing for all the columns judged, that ${holds(factor) ? "is more than noise" : "may be noise"}.`;
  const name = {key: "recipe", title: "Recipe", show: other => link(other, other.recipe)};
  $("recipes").replaceChildren(table([name, ...MEASURES], recipes, {current: factor}));
  $("tests").replaceChildren(table(TEST_COLUMNS, testsOf(factor)));

  if (!window.Plotly?.newPlot) document.head.append(element("script", {}, $("plotly").textContent));
  document.querySelectorAll(".chart").forEach(chart => Plotly.purge(chart));
  $("charts").replaceChildren();
  charts(factor, recipes).forEach(draw);
}

function show() {
  const factor = factors.find(each => each.label === $("label").value && address(each) === location.hash);
  $("overview").hidden = Boolean(factor);
  $("factor").hidden = !factor;
  if (factor) showFactor(factor); else showOverview();
}

const option = name => element("option", {value: name}, name);
const byHorizon = [...factors].sort((one, other) => one.horizon - other.horizon);
$("label").append(...[...new Set(byHorizon.map(factor => factor.label))].map(option));
$("recipe").append(option("all"), ...distinct("recipe").map(option));
$("meanings").append(...MEASURES.flatMap(({title, meaning}) => [element("dt", {}, title), element("dd", {}, meaning)]));
$("label").onchange = show;
$("search").oninput = $("recipe").onchange = showOverview;
window.onhashchange = () => { show(); scrollTo(0, 0); };
// By then the last script has been read too.
document.addEventListener("DOMContentLoaded", show);
