// The banner on every view: how the crawl is doing, and the buttons that start and stop it.
import { $, button, draw, h, problem, soft } from "./dom.js";
import { post } from "./server.js";

let busy = false;

// One at a time, so that a double click does a thing once.
export async function act(waiting, work) {
  if (busy) return;
  busy = true;
  $("health-result").replaceChildren(soft(waiting));
  try {
    await work();
    $("health-result").replaceChildren();
  } catch (error) {
    $("health-result").replaceChildren(problem(error));
    $("health").scrollIntoView({ block: "nearest" });
  }
  busy = false;
}

export function retry(id) {
  return act("Trying again…", async () => {
    await (id ? post("retry", { id }) : post("retry-all"));
    await post("crawl", { resume: true });
  });
}

export function drawTrouble(title, text) {
  drawWords({ level: "attention", title, text, needs: [] });
  draw($("health-actions"), null, () => []);
}

export function drawHealth({ health, is_running, job, targets, companies, last_run }) {
  drawWords(health);
  const hasWork = Boolean(job.pages_left || job.visits_left);
  const state = {
    running: is_running,
    stopping: health.title === "Stopping",
    start: hasWork && (last_run && (last_run.reason || !last_run.ended_at) ? "Resume" : "Start"),
    rest: !hasWork && targets.PLANNED + targets.IN_PROGRESS > 0,
    leads: companies > 0 && (last_run ? "#leads?job=true" : "#leads"),
    empty: !Object.values(targets).some(Boolean),
  };
  draw($("health-actions"), state, actions);
}

function drawWords({ level, title, text, needs }) {
  $("health").dataset.level = level;
  document.title = `${title} · scrape-yp`;
  draw($("health-words"), [title, text, needs], () => [
    h("h2", {}, title),
    h("p", {}, text),
    ...needs.map((need) => h("p", { className: "warn" }, need)),
  ]);
}

function actions({ running, stopping, start, rest, leads, empty }) {
  const crawl = (body) => () => act("Starting…", () => post("crawl", body));
  const main = !running && !start;
  return [
    running && !stopping && button("Stop", () => act("Stopping…", () => post("stop"))),
    !running && start && button(start, crawl({ resume: true }), { className: "primary" }),
    !running && rest && button("Do the rest too", crawl({})),
    leads && h("a", { href: leads, className: `button not-on-leads ${main ? "primary" : ""}` }, main ? "Get the list" : "See the leads so far"),
    empty && h("a", { href: "#new", className: "button primary not-on-new" }, "Make a job"),
  ];
}
