import { barChart } from "./chart.js";
import { $, button, counted, draw, h, meter, number, soft, sum } from "./dom.js";
import { retry } from "./health.js";
import { drawOperators } from "./operators.js";
import { remove } from "./searches.js";

const FAILURES_SHOWN = 3;

export function drawOverview(status) {
  const { chart, rate, targets, dead_letters, checkup } = status;
  const timing = { start: chart?.start, step: chart?.step };
  $("under-way").hidden = !sum(targets);
  $("welcome").hidden = Boolean(sum(targets));
  draw($("figures"), figuresOf(status), (figures) => figures.map(figure));
  draw($("pages-chart"), { values: chart?.pages, budget: rate, ...timing }, barChart);
  draw($("companies-chart"), { values: chart?.companies, ...timing }, barChart);
  $("dead-letters").parentElement.hidden = !dead_letters.length;
  draw($("dead-letters"), [dead_letters.slice(0, FAILURES_SHOWN), targets.FAILED + targets.STUCK], failures);
  $("checkup").parentElement.hidden = !(checkup && (status.is_running || !checkup.passed));
  draw($("checkup"), checkup, firstTry);
  drawOperators(status);
}

function figuresOf({ targets, details, websites, website_findings, companies, job, time_left, is_running, health }) {
  const searches = sum(targets) - sum(details) - sum(websites);
  const others = [[details, "business pages"], [websites, "websites"]]
    .filter(([counts]) => sum(counts))
    .map(([counts, name]) => `${number(counts.DONE)} of ${number(sum(counts))} ${name}`);
  const addresses = sum(websites) ? `${counted(website_findings.with_email, "website")} gave an e-mail address` : "";
  const progress = job.goal
    ? ["Toward the goal", `${number(job.reached)} of ${number(job.goal)}`, job.reached / job.goal]
    : ["This job", `${Math.floor(100 * job.share_done)}%`, job.share_done];
  return [
    ["Businesses in all", number(companies), addresses],
    ["Searches done", `${number(targets.DONE - details.DONE - websites.DONE)} of ${number(searches)}`, others.join("; ")],
    progress,
    ["Time left", time_left ?? "None", time_left ? `roughly${!is_running ? ", once it runs" : health.level === "ok" ? "" : ", if all goes well from here"}` : ""],
  ];
}

function figure([name, value, note]) {
  const below = typeof note === "number" ? meter(note) : soft(note);
  return h("div", { className: "card" }, h("dt", {}, name), h("dd", {}, h("p", { className: "figure" }, value), below));
}

function firstTry(checkup) {
  if (!checkup) return [];
  const details = h("details", {}, h("summary", {}, "What a first try of the site found"), h("pre", {}, checkup.lines.join("\n")));
  return [h("p", { className: checkup.passed ? "ok" : "warn" }, checkup.verdict, !checkup.passed && " The crawl was started anyway."), details];
}

function failures([list, total]) {
  const all = h("a", { href: "#searches?outcome=failed" }, "See the failed searches");
  const more = total > list.length && `And ${number(total - list.length)} more. `;
  const last = total > 1 && h("div", { className: "letter" }, h("p", {}, more, all), button("Retry all", () => retry()));
  return [...list.map(failure), last];
}

function failure({ id, kind, category, place, label, advice, errors }) {
  const name = kind === "detail" ? `The page of ${category}` : `${category} in ${place}`;
  const history = errors.map(({ at, page, error }) => h("li", {}, `${new Date(at * 1000).toLocaleString()}, page ${page}: ${error}`));
  const kept = h("a", { href: `/api/kept-page?id=${id}`, target: "_blank" }, "The last page received, as text");
  return h(
    "div",
    { className: "letter" },
    h(
      "div",
      {},
      h("p", {}, h("strong", {}, name), " ", h("span", { className: "bad" }, label)),
      soft(kind === "detail" ? "What its listing showed is kept." : advice),
      h("details", {}, h("summary", {}, "History"), h("ol", {}, history), kept),
    ),
    h(
      "div",
      { className: "buttons" },
      button("Retry", () => retry(id), { ariaLabel: `Retry ${name}` }),
      button("Remove", () => remove(id), { ariaLabel: `Remove ${name}` }),
    ),
  );
}
