import { barChart } from "./chart.js";
import { $, ask, draw, h, meter, number, report, soft, table } from "./dom.js";

const sum = (counts) => Object.values(counts).reduce((a, b) => a + b, 0);
const seconds = (value) => (value < 120 ? `${number(value)} s` : `${number(value / 60)} min`);
const BREAKER = {
  closed: ["ok", "Closed: requests flow"],
  open: ["bad", "Open: resting after repeated failures"],
  "half-open": ["warn", "Half-open: one request tests the site"],
};

export function drawHealth(health) {
  $("health").dataset.level = health.needs.length ? "attention" : health.level;
  document.title = `${health.title} · scrape-yp`;
  draw($("health"), health, ({ title, text, command, needs }) => [
    h("h2", {}, title),
    h("p", {}, text),
    command && h("code", {}, command),
    ...needs.map((need) => h("p", { className: "warn" }, need)),
  ]);
}

export function drawOverview(status) {
  const { chart, rate } = status;
  const timing = { start: chart?.start, step: chart?.step };
  draw($("figures"), figuresOf(status), (figures) => figures.map(figure));
  draw($("pages-chart"), { values: chart?.pages, budget: rate, ...timing }, barChart);
  draw($("companies-chart"), { values: chart?.companies, ...timing }, barChart);
  $("dead-letters").parentElement.hidden = !status.dead_letters.length;
  draw($("dead-letters"), [status.dead_letters, status.targets.FAILED + status.targets.STUCK], letters);
  draw($("workers"), status.workers, workers);
  draw($("hosts"), status.hosts, (hosts) => (hosts.length ? hosts.map(host) : soft("No request yet.")));
  draw($("retries"), status.retries, retries);
  draw($("failures"), status.metrics.failures, failures);
  draw($("fill"), status.fill, fill);
}

function figuresOf({ targets, details, companies, pages, pages_left, time_left, rate }) {
  const searches = sum(targets) - sum(details);
  const own = sum(details) ? `${number(details.DONE)} of ${number(sum(details))} business pages` : "";
  return [
    ["Businesses", number(companies), `from ${number(pages)} pages`],
    ["Searches done", `${number(targets.DONE - details.DONE)} of ${number(searches)}`, own],
    ["Progress", `${Math.floor((100 * pages) / (pages + pages_left || 1))}%`, pages / (pages + pages_left || 1)],
    ["Time left", time_left ?? "None", time_left ? `roughly, at ${rate} requests a minute` : ""],
  ];
}

function figure([name, value, note]) {
  const below = typeof note === "number" ? meter(note) : soft(note);
  return h("div", { className: "card" }, h("dt", {}, name), h("dd", {}, h("p", { className: "figure" }, value), below));
}

function workers(list) {
  if (!list.length) return soft("None is running.");
  const rows = list.map((worker) => [
    [worker.id, h("small", {}, `${worker.machine}, pid ${worker.pid}`)],
    [worker.target ?? "No target", h("small", {}, worker.activity)],
    h("span", { className: "nowrap" }, `${seconds(Math.max(worker.silent_for, 0))} ago`),
  ]);
  return table(["Worker", "Target", "Heartbeat"], rows);
}

function host({ host, breaker, paused_for, pause_reason, delay, slowdown, last_failure, metrics }) {
  const [tone, words] = BREAKER[breaker];
  const stretched = slowdown > 1 ? `, stretched ${slowdown} times after failures` : "";
  const facts = [
    ["Host", host],
    ["Breaker", h("span", { className: tone }, words)],
    ["Pause", paused_for ? h("span", { className: "warn" }, `${seconds(paused_for)} more: ${pause_reason}`) : "None"],
    ["Delay", `${delay} s between requests${stretched}`],
    ["Requests", `${number(metrics.requests)}, of which ${number(metrics.successes)} good`],
    ["Response time", `${number(metrics.mean_latency * 1000)} ms on average`],
    ...(last_failure ? [["Last failure", last_failure]] : []),
  ];
  return h("dl", { className: "facts" }, facts.flatMap(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]));
}

function retries(list) {
  if (!list.length) return soft("No page is waiting for another try.");
  const due = (wait) => h("span", { className: "nowrap" }, wait >= 1 ? `in ${seconds(wait)}` : "now");
  return table(["Page", "Due"], list.map((retry) => [[retry.path, h("small", {}, retry.error)], due(retry.due_in)]));
}

const bars = (rows) =>
  h("div", { className: "bars" }, rows.map(([name, share, text]) => h("div", {}, h("span", {}, name), meter(share), h("span", {}, text))));

function failures(counts) {
  const seen = Object.entries(counts).filter(([, count]) => count);
  if (!seen.length) return soft("No request has failed.");
  return bars(seen.map(([type, count]) => [type, count / sum(counts), number(count)]));
}

function fill(shares) {
  const fields = Object.entries(shares);
  if (!fields.length) return soft("No business has been saved yet.");
  return bars(fields.map(([field, share]) => [field, share, `${number(share * 100)}%`]));
}

function letters([list, total]) {
  const more = total > list.length && soft(`And ${number(total - list.length)} more, under Searches.`);
  return [...list.map(letter), more];
}

function letter({ id, kind, category, place, outcome, last_error, errors }) {
  const name = kind === "detail" ? `The page of ${category}` : `${category} in ${place}`;
  const history = errors.map(({ at, page, error }) =>
    h("li", {}, `${new Date(at * 1000).toLocaleString()}, page ${page}: ${error}`),
  );
  const kept = h("a", { href: `/api/kept-page?id=${id}`, target: "_blank" }, "The last page received, as text");
  const result = h("div", { role: "status" });
  const retry = () => report(result, "Queueing…", () => ask("/api/retry", { id }).then(() => ({ told: ["Queued."] })));
  return h(
    "div",
    { className: "letter" },
    h(
      "div",
      {},
      h("p", {}, h("strong", {}, name), " ", h("span", { className: "bad" }, outcome)),
      soft(last_error),
      h("details", {}, h("summary", {}, "History"), h("ol", {}, history), kept),
      result,
    ),
    h("button", { onclick: retry, ariaLabel: `Retry ${name}` }, "Retry"),
  );
}
