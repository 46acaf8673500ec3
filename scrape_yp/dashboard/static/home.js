// The home screen: every job, the latest first.
import { runButton } from "./actions.js";
import { hashOf } from "./address.js";
import { countOne } from "./counting.js";
import { $, draw, h, meter, number, percent, problem, single } from "./dom.js";
import { get } from "./server.js";

export const followHome = single(async () => {
  if (document.body.dataset.showing !== "jobs") return;
  try {
    const { jobs } = await get("jobs");
    drawJobs(jobs);
    if (jobs.some((job) => !job.state)) followHome();
    else countOne(jobs).then((hasCounted) => hasCounted && followHome());
  } catch (error) {
    if (error.status === 400) draw($("job-list"), error.message, () => problem(error));
  }
});

addEventListener("acted", followHome);

// Each job keeps its own node, so that a button keeps the keyboard's focus while others change.
function drawJobs(jobs) {
  $("welcome").hidden = jobs.length > 0;
  $("home-top").hidden = !jobs.length;
  draw($("job-list"), jobs.map(({ id }) => id), (ids) => ids.map(() => h("article", { className: "card job-row" }, h("div"), h("div"), h("dl"), h("div", { className: "buttons" }))));
  jobs.forEach((job, n) => {
    const row = $("job-list").children[n];
    const [name, progress, counts, buttons] = row.children;
    const { state, figures } = job;
    row.dataset.level = state?.health.level ?? "idle";
    draw(name, [job.name, state?.health.title], () => [
      h("h3", {}, h("a", { href: hashOf("job", { job: job.id }) }, job.name)),
      h("p", { className: "state" }, state?.health.title ?? "…"),
    ]);
    draw(progress, state ? progressOf(state) : [], ([share, words]) => words && [meter(share), h("small", {}, words)]);
    draw(counts, countsOf(job.kind, figures), (pairs) => pairs.map(([words, value]) => h("div", {}, h("dd", {}, value), h("dt", {}, words))));
    draw(buttons, [job.name, state?.is_running, state?.is_stopping, state?.can_resume], () => state && runButton(job));
  });
}

export function progressOf({ share_done, goal, time_left, is_running, can_resume, last_read }) {
  const done = goal ? `${number(Math.min(...goal))} of ${number(goal[1])} leads` : percent(share_done);
  const left = time_left && `about ${time_left} left${is_running ? "" : " once it runs"}`;
  const read = !is_running && !can_resume && last_read && `read on ${new Date(last_read * 1000).toLocaleDateString([], { dateStyle: "medium" })}`;
  return [share_done, [done, left, read].filter(Boolean).join(", ")];
}

function countsOf(kind, figures) {
  const shown = (name) => (figures?.[name] === undefined ? (figures ? "?" : "…") : number(figures[name]));
  const both = [[kind === "file" ? "websites" : "leads", shown("leads")], ["with e-mail", shown("with_email")]];
  return kind === "file" ? both : [...both, ["new", shown("new")]];
}
