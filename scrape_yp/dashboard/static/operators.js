// The view for whoever looks after the machine. It covers every job.
import { act } from "./actions.js";
import { barChart } from "./chart.js";
import { $, bars, button, draw, facts, h, labelOf, number, soft, sum, table } from "./dom.js";
import { post } from "./server.js";

const seconds = (value) => (value < 120 ? `${number(value)} s` : `${number(value / 60)} min`);
const technical = (text) => h("details", {}, h("summary", {}, "Technical details"), text);
const BREAKER = {
  closed: ["ok", "Closed: requests flow"],
  open: ["bad", "Open: resting after repeated failures"],
  "half-open": ["warn", "Half-open: one request tests the site"],
};

export function drawOperators({ workers: running, hosts, retries: waiting, metrics, fill: shares, chart, rate, is_running, targets }) {
  const timing = { start: chart?.start, step: chart?.step };
  draw($("queue-actions"), [is_running, targets.PLANNED + targets.IN_PROGRESS > 0], ([isRunning, hasWork]) => [
    isRunning && button("Stop every job", () => act("Stopping…", () => post("stop"))),
    !isRunning && hasWork && button("Do all the waiting work", () => act("Starting…", () => post("crawl"))),
  ]);
  draw($("pages-chart"), { values: chart?.pages, budget: rate, ...timing }, barChart);
  draw($("companies-chart"), { values: chart?.companies, ...timing }, barChart);
  draw($("workers"), running, workers);
  draw($("hosts"), hosts, () => (hosts.length ? hosts.map(host) : soft("No request yet.")));
  draw($("retries"), waiting, retries);
  draw($("failures"), metrics.failures, failures);
  draw($("fill"), shares, fill);
}

function workers(list) {
  if (!list.length) return soft("None is running.");
  const rows = list.map((worker) => [
    [worker.id, h("small", {}, `${worker.machine}, pid ${worker.pid}`)],
    [worker.target ?? "Nothing", h("small", {}, worker.activity)],
    h("span", { className: "nowrap" }, `${seconds(Math.max(worker.silent_for, 0))} ago`),
  ]);
  return table(["Worker", "Working on", "Heartbeat"], rows);
}

function host({ host, breaker, paused_for, pause_reason, delay, slowdown, last_failure, metrics }) {
  const [tone, words] = BREAKER[breaker];
  const stretched = slowdown > 1 ? `, stretched ${slowdown} times after failures` : "";
  return facts([
    ["Host", host],
    ["Breaker", h("span", { className: tone }, words)],
    ["Pause", paused_for ? h("span", { className: "warn" }, `${seconds(paused_for)} more: ${pause_reason}`) : "None"],
    ["Delay", `${delay} s between requests${stretched}`],
    ["Requests", `${number(metrics.requests)}, of which ${number(metrics.successes)} good`],
    ["Response time", `${number(metrics.mean_latency * 1000)} ms on average`],
    ["Last failure", last_failure && technical(last_failure)],
  ]);
}

function retries(list) {
  if (!list.length) return soft("No page is waiting for another try.");
  const due = (wait) => h("span", { className: "nowrap" }, wait >= 1 ? `in ${seconds(wait)}` : "now");
  return table(["Page", "Due"], list.map((retry) => [[retry.path, technical(retry.error)], due(retry.due_in)]));
}

function failures(counts) {
  const seen = Object.entries(counts).filter(([, count]) => count);
  if (!seen.length) return soft("No request has failed.");
  return bars(seen.map(([type, count]) => [labelOf(type.toLowerCase()), count / sum(counts), number(count)]));
}

function fill(shares) {
  const fields = Object.entries(shares);
  if (!fields.length) return soft("No business has been saved yet.");
  return bars(fields.map(([field, share]) => [labelOf(field), share, `${number(share * 100)}%`]));
}
