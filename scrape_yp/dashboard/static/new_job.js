// New job, or Edit: a form, then its plan, then the start. Nothing is queued before that.
import { fill, go, hashOf, read, view } from "./address.js";
import { $, button, counted, h, number, problem, soft } from "./dom.js";
import { choices, get, post, upload } from "./server.js";

const form = $("job-form");
const TOWNS_AT_FIRST = 12;
const lines = (text) => (text ?? "").split("\n").map((line) => line.trim()).filter(Boolean);

let edition = 0; // goes up with every change, which outdates a plan that is on its way

export async function showNewJob(values) {
  const [mine, menu] = [++edition, form.elements.state];
  $("plan").replaceChildren(); // it may be that of another form, further back in the history
  $("suggestions").replaceChildren();
  $("form-heading").textContent = values.edit ? "Edit this job" : "New job";
  $("kept").hidden = !values.edit;
  form.inert = true;
  try {
    const [{ states }, stored] = await Promise.all([choices(), values.edit && get("job/form", { job: values.edit })]);
    if (mine !== edition) return;
    if (menu.length === 1) menu.append(...Object.entries(states).map(([value, name]) => h("option", { value }, name)));
    if (stored) $("kept").lastChild.textContent = `As it is: ${stored.where}`;
    fill(form, stored && !values.where ? { ...valuesOf(stored), ...values } : { sources: "yellowpages", ...values });
    showWhere();
    form.inert = false;
  } catch (error) {
    $("plan").replaceChildren(problem(error));
    form.inert = Boolean(values.edit);
  }
}

function valuesOf({ categories, places, counties, ...others }) {
  const lists = Object.entries({ categories, places, counties }).map(([name, values]) => [name, values.join("\n")]);
  const given = [...Object.entries(others), ...lists].filter(([, value]) => value);
  return { ...Object.fromEntries(given.map(([name, value]) => [name, String(value)])), where: "kept" };
}

// A field that is hidden must not keep the form from being sent.
function showWhere() {
  for (const node of form.querySelectorAll("[data-where]")) {
    node.hidden = node.dataset.where !== form.elements.where.value;
    for (const field of node.querySelectorAll("input[type=number]")) field.disabled = node.hidden;
  }
}

function changed() {
  edition++;
  history.replaceState(null, "", hashOf("new", read(form)));
  $("plan").replaceChildren();
  showWhere();
}

function setCategories(names) {
  form.elements.categories.value = names.join("\n");
  $("suggestions").replaceChildren();
  changed();
}

async function suggest() {
  const field = form.elements.categories;
  const [typed, all] = [field.value, field.value.split("\n")];
  const row = typed.slice(0, field.selectionStart).split("\n").length - 1;
  const q = all[row].trim().slice(0, 200);
  const { categories = [] } = q.length > 2 ? await get("categories", { q }).catch(() => ({})) : {};
  if (field.value !== typed) return;
  const chips = categories.map((name) => button(name, () => setCategories(all.with(row, name))));
  $("suggestions").replaceChildren(...(chips.length ? [h("small", {}, "The site's names:"), ...chips] : []));
}

async function jobOf(values) {
  const where = {
    kept: () => ({}),
    radius: () => ({ near: values.near, miles: values.near && values.miles }),
    places: () => ({ places: lines(values.places) }),
    counties: () => ({ counties: lines(values.counties) }),
    state: () => ({ state: values.state, all_towns: values.all_towns }),
    upload: async () => ({ upload: await upload($("job-file")) }),
  };
  const place = await where[values.where]();
  if (values.where !== "kept" && !Object.values(place).flat().some(Boolean)) throw new Error("Say where to look.");
  const { name, edit, emails, contacts, check_emails, goal, max_pages, refresh, sources } = values;
  const lookups = { emails, contacts, check_emails };
  return { name, edit, categories: lines(values.categories), ...place, sources: sources?.split(",") ?? [], ...lookups, goal, max_pages, refresh };
}

async function plan() {
  const mine = ++edition;
  $("plan").replaceChildren(soft("Working it out…"));
  const shown = await jobOf(read(form))
    .then(async (job) => planned(job, await post("plan", job)))
    .catch((error) => [problem(error)]);
  if (mine !== edition) return;
  $("plan").replaceChildren(...shown.filter(Boolean));
  $("plan").scrollIntoView({ block: "nearest" });
}

function planned(job, { name, description, searches, town_count, towns, maybe_several, told }) {
  const rest = towns.slice(TOWNS_AT_FIRST).join("; ") + (town_count > towns.length ? "; and so on" : "");
  const result = h("div");
  const start = button(job.edit ? "Save and start" : "Start", () => begin(job, start, result), { className: "primary" });
  return [
    h("h3", {}, name),
    h("p", { className: "lead" }, description.join(" ")),
    h("p", {}, `${counted(searches, "search", "searches")} in ${counted(town_count, "town")}: ${towns.slice(0, TOWNS_AT_FIRST).join("; ")}`),
    rest && h("details", {}, h("summary", {}, `And ${number(town_count - TOWNS_AT_FIRST)} more`), soft(rest)),
    ...told.map((line) => h("p", { className: line.startsWith("Warning") ? "warn" : "" }, line)),
    ...maybe_several.map((name) => question(job, name)),
    h("p", {}, start),
    result,
  ];
}

function question(job, name) {
  const split = () => (setCategories(job.categories.flatMap((each) => (each === name ? lines(name.replace(/[,;]/g, "\n")) : [each]))), plan());
  return h("p", { className: "warn" }, `"${name}" will be sought as one kind of business. Is it several? `, button("Yes, split it", split));
}

async function begin(job, start, result) {
  start.disabled = true;
  result.replaceChildren(soft("Starting…"));
  try {
    const started = await post("crawl", { job });
    $("plan").replaceChildren();
    if (view() === "new") go("job", { job: started.job });
  } catch (error) {
    result.replaceChildren(problem(error));
    start.disabled = false;
  }
}

form.oninput = ({ target }) => (changed(), target.name === "categories" && suggest());
form.onsubmit = (event) => (event.preventDefault(), plan());
