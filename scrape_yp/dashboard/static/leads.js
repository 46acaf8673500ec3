// Leads. The server counts a list once and keeps it, so the count, the pages and the download agree.
import { bind, fill, go, hashOf, read, state, view } from "./address.js";
import { $, button, counted, dialled, draw, h, link, number, pager, problem, soft, table } from "./dom.js";
import { forgetDownload, offerDownload } from "./download.js";
import { get, upload } from "./server.js";

const PAGE = 50;
const SLOW_MS = 250;
const form = $("lead-filter");
const settle = bind(form, "leads");

let counting = null; // { key, list: a promise }
let [shown, stored, turn] = [null, 0, 0];

const filters = () => Object.fromEntries(Object.entries(state()).filter(([name]) => name !== "page"));

function list({ afresh = false } = {}) {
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
  const isNew = isEntering || counting?.key !== JSON.stringify(filters());
  if (counting?.key !== JSON.stringify(filters()) && !isSecondTry) forgetDownload();
  const slow = isNew && setTimeout(() => meanwhile(mine, values), SLOW_MS);
  // Before the answer, so that clicks on a slow link add up.
  if (shown && !isNew) drawPager(page, shown.count);
  try {
    const found = await list({ afresh: isEntering });
    const { leads } = await get("page", { list: found.list, start: (page - 1) * PAGE });
    if (mine !== turn) return;
    if (page > 1 && !leads.length) return go("leads", filters(), { replace: true });
    shown = found;
    drawChips(values, found.search);
    drawCount();
    drawPager(page, found.count);
    draw($("lead-list"), leads, rows);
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

// Counting a large list takes seconds. Its newest rows need not wait for that.
async function meanwhile(mine, { page, order, search, job, ...others }) {
  if (mine !== turn) return;
  shown = null;
  draw($("lead-count"), "counting", () => soft("Counting…"));
  if (page || order || search || job || ["merge", "unique_by", "limit", "category", "location", "state"].some((name) => others[name])) return;
  const { leads = [] } = await get("leads", others).catch(() => ({}));
  if (mine === turn && leads.length) draw($("lead-list"), leads, rows);
}

export function leadsFollow(status, isBack) {
  stored = status.companies;
  if (view() === "leads" && isBack && !shown) return showLeads(state(), true);
  if (view() !== "leads" || !shown) return;
  if (!shown.stored && stored) showLeads(state(), true);
  else drawCount();
}

function drawCount() {
  const grown = stored - shown.stored;
  draw($("lead-count"), [shown.list, grown > 0 && grown], () => [
    h("h2", {}, counted(shown.count, "business", "businesses")),
    ...shown.told.map(soft),
    grown > 0 && h("p", {}, `The crawl has found ${number(grown)} more since. `, button("Count again", () => showLeads(state(), true))),
  ]);
}

function drawPager(page, count) {
  const pages = Math.ceil(count / PAGE);
  const to = (other) => () => (go("leads", { ...filters(), page: other > 1 && other }), $("lead-top").scrollIntoView());
  pager($("lead-pager"), `Page ${number(page)} of ${number(pages)}`, page > 1 && to(page - 1), page < pages && to(page + 1));
}

function drawChips({ search, exclude }, searchName) {
  const files = exclude?.split("\n") ?? [];
  const chip = (text, without) => button(`${text} ×`, () => go("leads", { ...filters(), ...without }), { ariaLabel: `Remove: ${text}` });
  draw($("narrowed"), [search, searchName, files], () => [
    search && chip(`Found by ${searchName ?? "one search"}`, { search: "" }),
    ...files.map((id) => chip(`Not in ${id.slice(id.indexOf("-") + 1)}`, { exclude: files.filter((other) => other !== id).join("\n") })),
  ]);
}

function rows(leads) {
  if (leads.length) return table(["Business", "Phone", "Place", "E-mail", "Website"], leads.map(row));
  if (shown?.stored) return soft("No business fits these filters.");
  return h("p", { className: "soft" }, "There are no businesses yet. ", h("a", { href: "#new" }, "Make a job"), " to find some.");
}

function row(lead) {
  const town = [lead.city, lead.state].filter(Boolean).join(", ") || lead.service_area;
  const marks = [lead.chain && "chain", lead.gone_at && "gone", lead.changed_at && "changed", lead.merged_ypids.length && `${lead.merged_ypids.length} listings`];
  const own = hashOf("business", { ypid: lead.merged_ypids.join(",") || lead.ypid });
  return [
    [h("a", { href: own }, lead.name), ...marks.filter(Boolean).map((mark) => h("span", { className: "mark" }, mark)), h("small", {}, lead.categories.join("; "))],
    lead.phone && h("span", { className: "nowrap" }, dialled(lead.phone)),
    [town, lead.street && h("small", {}, lead.street)],
    lead.emails.map((email) => h("div", {}, email)),
    link(lead.website, lead.domain ?? lead.website?.split("/")[2]),
  ];
}

$("exclude-file").onchange = async ({ target }) => {
  try {
    const id = await upload(target.files[0]); // first, as another file may arrive meanwhile
    const ids = new Set([...(state().exclude?.split("\n") ?? []), id]);
    go("leads", { ...read(form), exclude: [...ids].join("\n") });
  } catch (error) {
    $("export-result").replaceChildren(problem(error));
  }
  target.value = "";
};

offerDownload(
  () => (settle(), list()),
  () => showLeads(state(), true),
);
