// Downloading the list that is on the screen.
import { $, h, meter, number, problem, soft } from "./dom.js";
import { choices, get, post } from "./server.js";

const POLL_MS = 300;
const USUAL = ["name", "phone", "email", "street", "city", "state", "zip", "website"];
const form = $("download-form");

let busy = false;

async function showLayout() {
  const layout = form.elements.layout.value;
  form.querySelector("[value=xlsx]").hidden = layout === "salesforce";
  $("columns").hidden = layout !== "own";
  if (layout !== "own" || $("columns").firstChild) return;
  const names = new Set([...USUAL, ...(await choices()).columns]);
  const box = (value) => h("input", { type: "checkbox", value, checked: USUAL.includes(value) });
  $("columns").replaceChildren(...[...names].map((name) => h("label", { className: "check" }, box(name), name.replaceAll("_", " "))));
}

function layout() {
  const chosen = form.elements.layout.value;
  if (chosen !== "own") return chosen ? { crm: chosen } : {};
  const columns = [...$("columns").querySelectorAll(":checked")].map((box) => box.value).join(",");
  if (!columns) throw new Error("Tick at least one column.");
  return { columns };
}

async function download(format, { list }) {
  let state = await post("export", { list, format, wait: false, ...layout() });
  while (!state.done) {
    const words = state.rows < state.of ? `Writing ${number(state.rows)} of ${number(state.of)}…` : "Packing the file…";
    $("export-result").replaceChildren(soft(words), meter(state.rows / (state.of || 1)));
    await new Promise((wake) => setTimeout(wake, POLL_MS));
    state = await get("export");
  }
  if (state.failure) throw new Error(state.failure);
  const links = state.urls.map((href) => h("a", { href, download: "" }, href.split("/").at(-1)));
  links[0].click();
  const all = links.length > 1 && h("p", { className: "buttons" }, "It comes in parts:", links);
  $("export-result").replaceChildren(...state.told.map((line) => h("p", {}, line)), ...(all ? [all] : []));
}

export function forgetDownload() {
  if (!busy) $("export-result").replaceChildren();
}

export function offerDownload(currentList, countAgain) {
  form.onchange = showLayout;
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (busy) return;
    busy = true;
    $("export-result").replaceChildren(soft("Making the file…"));
    try {
      await download(event.submitter.value, await currentList());
    } catch (error) {
      $("export-result").replaceChildren(problem(error));
      countAgain();
    }
    busy = false;
  };
}
