// A job's own page.
import { act, addOverture, findMore, rerun, runButton } from "./actions.js";
import { go, hashOf, state as address } from "./address.js";
import { countOne } from "./counting.js";
import { $, bars, button, counted, draw, h, meter, number, percent, problem, single, soft, table } from "./dom.js";
import { download, prepareDelivery } from "./download.js";
import { failures } from "./failures.js";
import { progressOf } from "./home.js";
import { get, post } from "./server.js";

const STAGES = ["businesses found", "have a website", "have an e-mail address", "are mailable"];

export function showJob() {
  $("job-parts").hidden = true;
  $("job-problem").replaceChildren();
  followJob();
}

export const followJob = single(async () => {
  const { job: id = 0 } = address();
  if (document.body.dataset.showing !== "job") return;
  try {
    const job = await get("job", { job: id });
    if (id !== address().job) return;
    $("job-problem").replaceChildren();
    drawJob(job);
    countOne([job]).then((hasCounted) => hasCounted && followJob());
  } catch (error) {
    if (error.status !== 400) return;
    $("job-parts").hidden = true;
    $("job-problem").replaceChildren(problem(error));
  }
});

addEventListener("acted", followJob);

function drawJob(job) {
  const { id, name, kind, state, figures, description } = job;
  const { level, title, text, needs } = state.health;
  $("job-parts").hidden = false;
  $("health").dataset.level = level;
  draw($("job-name"), [name, description], () => [h("h2", {}, name), soft(description.join(" "))]);
  draw($("health-words"), [title, text, needs], () => [h("h3", {}, title), h("p", {}, text), ...needs.map((need) => h("p", { className: "warn" }, need))]);
  draw($("job-progress"), progressOf(state), ([share, words]) => [meter(share), h("small", {}, words)]);
  draw($("overture"), state.offers_overture && id, (isOffered) => isOffered && overtureOffer(id));
  draw($("job-actions"), [id, name, state.is_running, state.is_stopping, state.can_resume, lacksLeads(job)], () => actions(job));
  draw($("technical"), [state.reason, state.checkup], technical);
  draw($("job-figures"), [id, figures?.found, figures?.problem, kind === "file" && figures], () => stages(kind, figures));
  part("towns", figures?.towns?.length && [figures.towns, figures.elsewhere], towns);
  part("job-leads", kind !== "file" && figures?.found && [id, figures.leads, figures.new, figures.changed, figures.gone], leadLinks);
  part("failed", job.failed && [id, job.failures, job.failed], failures);
  part("deliveries", job.deliveries.length && [id, job.deliveries], deliveries);
  prepareDelivery($("deliver-form"), job);
  $("deliver").hidden = kind === "file" || !figures?.found;
  $("waiting").textContent = figures?.undelivered ? `${counted(figures.undelivered, "lead has", "leads have")} not been delivered yet.` : "No lead is waiting to be delivered.";
  $("deliver-form").hidden = !figures?.undelivered;
  $("job-searches").href = hashOf("searches", { job: id });
  $("job-searches").hidden = kind === "file";
}

// A card that is there only while it has something to show.
function part(name, data, render) {
  ($(name).closest("[data-optional]") ?? $(name)).hidden = !data;
  if (data) draw($(name), data, render);
}

const lacksLeads = ({ state, figures, deliveries: made }) => Boolean(state.goal) && made.length > 0 && figures?.undelivered < state.goal[1];

function actions(job) {
  const { id, name, kind, state } = job;
  const isAtRest = !state.is_running;
  const main = isAtRest && !state.can_resume ? "primary" : "";
  return [
    runButton(job),
    kind === "file"
      ? button("Download my file", () => download(() => post("job/own-list", { job: id })), { className: main })
      : h("a", { href: hashOf("leads", { job: id }), className: `button ${main}` }, main ? "Get the list" : "See the leads so far"),
    isAtRest && !state.can_resume && lacksLeads(job) && button("Find more leads", () => findMore(id)),
    isAtRest && !state.can_resume && kind !== "file" && button("Run again", () => rerun(id), { title: "Read it again, to see what is new, changed and gone" }),
    isAtRest && kind === "list" && h("a", { href: hashOf("new", { edit: id }), className: "button" }, "Edit"),
    isAtRest && button("Delete", () => remove(id, name, kind)),
  ];
}

function remove(job, name, kind) {
  const loss = kind === "file" ? "Your own copy of the file is not touched." : "Its record of deliveries goes with it. The businesses stay under All leads.";
  if (confirm(`Delete "${name}"? ${loss}`)) act("Deleting…", async () => (await post("job/delete", { job }), go("jobs")));
}

function overtureOffer(id) {
  return [
    h("p", {}, "Overture is an open table of businesses that does not block you. It can give this job a list in minutes."),
    button("Add Overture", () => addOverture(id), { className: "primary" }),
  ];
}

function technical([reason, checkup]) {
  const lines = [reason, ...(checkup && !checkup.passed ? [checkup.verdict, ...checkup.lines] : [])].filter(Boolean);
  return lines.length > 0 && h("details", {}, h("summary", {}, "Technical details"), h("pre", {}, lines.join("\n")));
}

function stages(kind, figures) {
  if (figures?.problem) return h("div", { className: "card full bad" }, figures.problem);
  const isFile = kind === "file";
  const counts = isFile ? [figures?.leads, figures?.with_email] : (figures?.found ?? []);
  return (isFile ? ["websites visited", "show an e-mail address"] : STAGES).map((words, n) => {
    const share = counts[n] / counts[0] || 0;
    const value = h("dd", { className: "figure" }, counts[n] === undefined ? "…" : number(counts[n]), n > 0 && counts[0] > 0 && h("small", {}, percent(share)));
    return h("div", { className: "card" }, value, h("dt", {}, words), h("dd", {}, meter(share)));
  });
}

function towns([list, elsewhere]) {
  const rows = list.map(([town, count]) => [town ?? "No town given", count / list[0][1], number(count)]);
  return [bars(rows), elsewhere > 0 && soft(`And ${number(elsewhere)} in other towns.`)];
}

function leadLinks([job, all, ...news]) {
  const kinds = ["new", "changed", "gone"];
  const link = (count, words, filter) => h("a", { href: hashOf("leads", { job, ...filter }) }, h("strong", {}, number(count)), words);
  return [link(all, "in all"), ...kinds.map((kind, n) => link(news[n], kind, { [kind]: true }))];
}

function deliveries([job, list]) {
  const rows = list.toReversed().map(({ number: n, file, leads, at }) => [
    [`Delivery ${n}`, h("small", {}, file)],
    at ? new Date(at * 1000).toLocaleDateString([], { dateStyle: "medium" }) : "Interrupted",
    counted(leads, "lead"),
    h("div", { className: "buttons" }, button("Download", () => download(() => post("job/delivery", { job, number: n })), { ariaLabel: `Download delivery ${n}` })),
  ]);
  return table(["File", "Made", "Size", ""], rows);
}
