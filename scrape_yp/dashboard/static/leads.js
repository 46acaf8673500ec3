// Leads. The server counts a list once and keeps it, so the count, the pages and the download agree.
import { bind, fill, go, hashOf, state } from "./address.js";
import { countOne } from "./counting.js";
import { $, button, counted, dialled, draw, h, link, number, pager, problem, single, soft, table } from "./dom.js";
import { prepareDelivery } from "./download.js";
import { offerDownload } from "./lead_download.js";
import { get } from "./server.js";

const PAGE = 50;
const SLOW_MS = 250;
const TABS = { All: "leads", New: "new", Changed: "changed", Gone: "gone" };
const form = $("lead-filter");
const settle = bind(form, "leads");

let counting = null; // { key, list: a promise }
let [shown, stored, turn] = [null, 0, 0];
let ranDuring = null; // the id of the list that was on the screen when its job was last seen running

const without = (...names) => Object.fromEntries(Object.entries(state()).filter(([name]) => !names.includes(name)));
const filters = () => without("page", "left_out");

function list({ afresh = false } = {}) {
  const wrong = form.querySelector("input:invalid");
  if (wrong) {
    $("more-filters").open = true;
    return Promise.reject(new Error(`“${wrong.closest("label").firstChild.textContent}” cannot be used. ${wrong.validationMessage}`));
  }
  const key = JSON.stringify(filters());
  if (afresh || counting?.key !== key) counting = { key, list: get("list", filters()) };
  return counting.list;
}

export async function showLeads(values, isEntering, isSecondTry = false) {
  const mine = ++turn;
  const page = Math.max(parseInt(values.page) || 1, 1);
  fill(form, values);
  if (isEntering && [...$("more-filters").querySelectorAll("[name]")].some(({ name }) => values[name])) $("more-filters").open = true;
  drawChips(values);
  followHeading();
  const isNew = isEntering || counting?.key !== JSON.stringify(filters());
  const slow = isNew && setTimeout(() => meanwhile(mine, values), SLOW_MS);
  // Redraw the pager before the answer comes, so that several clicks add up on a slow connection.
  if (shown && !isNew && !values.left_out) drawPager(page, shown.count);
  try {
    const found = await list({ afresh: isEntering });
    const part = values.left_out && { left_out: values.left_out };
    const { leads, count } = await get("page", { list: found.list, start: (page - 1) * PAGE, ...part });
    if (mine !== turn) return;
    if ((page > 1 || part) && !leads.length) return go("leads", filters(), { replace: true });
    shown = found;
    drawChips(values, found.search);
    drawCount();
    drawPager(page, count);
    draw($("lead-list"), [leads, found.stored > 0], () => rows(leads));
  } catch (error) {
    if (mine !== turn) return;
    counting = null; // the dashboard may have been restarted, and have lost the list
    if (!isNew && !isSecondTry) return showLeads(values, false, true);
    shown = null;
    draw($("lead-count"), error.message, () => problem(error));
    draw($("lead-list"), null, () => []);
    drawPager(1, 0);
  } finally {
    clearTimeout(slow);
    if (mine === turn) turn++;
  }
}

// Counting a large list takes seconds, so its newest rows are shown while the count runs.
async function meanwhile(mine, { page, order, search, job, left_out, ...others }) {
  if (mine !== turn) return;
  shown = null;
  draw($("lead-count"), "counting", () => soft("Counting…"));
  draw($("lead-list"), null, () => []);
  if (page || order || search || job || left_out || ["merge", "unique_by", "limit", "category", "location", "state"].some((name) => others[name])) return;
  const { leads = [] } = await get("leads", others).catch(() => ({}));
  if (mine === turn && leads.length) draw($("lead-list"), leads, rows);
}

export function followLeads(status, isBack) {
  stored = status.companies;
  followHeading();
  if ((isBack && !shown) || (shown && !shown.stored && stored)) showLeads(state(), true);
  else if (shown) drawCount();
}

// The job's name, and its tabs. Their counts are of the whole job, whatever the filters.
const followHeading = single(async () => {
  const { job: id } = state();
  const job = id && (await get("job", { job: id }).catch(() => null));
  if (id !== state().job || document.body.dataset.showing !== "leads") return;
  const { figures } = job || {};
  if (job?.state?.is_running) ranDuring = shown?.list;
  const current = Object.values(TABS).find((name) => state()[name]) ?? "leads";
  draw($("lead-heading"), [id, job?.name], () => h("h2", {}, job ? ["Leads of ", h("a", { href: hashOf("job", { job: id }) }, job.name)] : id ? "Leads" : "All leads"));
  draw($("tabs"), [current, filters(), job && Object.values(TABS).map((name) => figures?.[name])], () => job && Object.entries(TABS).map((tab) => tabLink(tab, current, figures)));
  if (job) prepareDelivery($("lead-deliver").querySelector("form"), job);
  $("lead-deliver").hidden = !figures?.undelivered;
  $("lead-waiting").textContent = `${counted(figures?.undelivered ?? 0, "lead of this job has", "leads of this job have")} not been delivered yet. A delivery goes by the job, and not by the filters above.`;
  if (job) countOne([job]).then((hasCounted) => hasCounted && followHeading());
});

function tabLink([text, name], current, figures) {
  const href = hashOf("leads", { ...without("page", "left_out", "new", "changed", "gone"), [name]: name !== "leads" });
  const count = figures?.[name] === undefined ? "…" : number(figures[name]);
  return h("a", { href, ariaCurrent: name === current ? "page" : null }, `${text} `, h("span", { className: "mark" }, count));
}

function drawCount() {
  const { job, left_out: part } = state();
  const hasGrown = job ? ranDuring === shown.list : stored > shown.stored;
  const reasons = shown.left_out.map((words, n) => h("li", {}, h("a", { href: hashOf("leads", { ...filters(), left_out: String(n) }) }, words)));
  $("download-form").hidden = Boolean(part);
  draw($("lead-count"), [shown.list, hasGrown, part], () =>
    part
      ? [h("h3", {}, `Left out: ${shown.left_out[part]}`), h("a", { href: hashOf("leads", filters()) }, "Back to the list")]
      : [
          h("h3", {}, counted(shown.count, "business", "businesses")),
          ...shown.told.map(soft),
          reasons.length > 0 && h("details", {}, h("summary", {}, "Who was left out, and why"), h("ul", {}, reasons)),
          hasGrown && h("p", {}, job ? "The job has gone on since this was counted. " : "More businesses have been found since. ", button("Count again", () => showLeads(state(), true))),
        ],
  );
}

function drawPager(page, count) {
  const pages = Math.ceil(count / PAGE);
  const to = (other) => () => (go("leads", { ...state(), page: other > 1 && other }), $("lead-top").scrollIntoView());
  pager($("lead-pager"), `Page ${number(page)} of ${number(pages)}`, page > 1 && to(page - 1), page < pages && to(page + 1));
}

function drawChips({ search }, searchName) {
  const text = `Found by ${searchName ?? "one search"}`;
  draw($("narrowed"), [search, searchName], () => search && button(`${text} ×`, () => go("leads", { ...filters(), search: "" }), { ariaLabel: `Remove: ${text}` }));
}

function rows(leads) {
  if (leads.length) return table(["Business", "Phone", "Place", "E-mail", "Website"], leads.map(row));
  if (shown?.stored) return soft("No business fits.");
  return h("p", { className: "soft" }, "There are no businesses yet. ", h("a", { href: "#new" }, "Make a job"), " to find some.");
}

function row(lead) {
  const town = [lead.city, lead.state].filter(Boolean).join(", ") || lead.service_area;
  const marks = [lead.chain && "chain", lead.gone_at && "gone", lead.changed_at && "changed", lead.merged_ypids.length && `${lead.merged_ypids.length} listings`];
  const own = lead.ypid ? h("a", { href: hashOf("business", { ypid: lead.merged_ypids.join(",") || lead.ypid }) }, lead.name) : lead.name;
  const email = (text) => h("div", {}, text, lead.dead_emails.includes(text) && h("span", { className: "mark warn" }, "will bounce"));
  return [
    [own, ...marks.filter(Boolean).map((mark) => h("span", { className: "mark" }, mark)), h("small", {}, lead.categories.join("; "))],
    lead.phone && h("span", { className: "nowrap" }, dialled(lead.phone)),
    [town, lead.street && h("small", {}, lead.street)],
    [...lead.emails.map(email), lead.contact_name && h("small", {}, `${lead.contact_name}, ${lead.contact_title}`)],
    link(lead.website, lead.domain ?? lead.website?.split("/")[2]),
  ];
}

offerDownload(
  () => (settle(), list()),
  () => showLeads(state(), true),
);
