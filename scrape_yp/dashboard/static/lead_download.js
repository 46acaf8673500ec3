// Downloading the list that is on the screen.
import { $, h, labelOf } from "./dom.js";
import { download, formatOf } from "./download.js";
import { choices, post } from "./server.js";

const USUAL = ["name", "phone", "email", "street", "city", "state", "zip", "website"];
const form = $("download-form");

async function showLayout() {
  const layout = form.elements.layout.value;
  form.querySelector("[value=xlsx]").hidden = formatOf(layout) === "csv";
  $("columns").hidden = layout !== "own";
  if (layout !== "own" || $("columns").firstChild) return;
  const names = new Set([...USUAL, ...(await choices()).columns]);
  const box = (value) => h("input", { type: "checkbox", value, checked: USUAL.includes(value) });
  $("columns").replaceChildren(...[...names].map((name) => h("label", { className: "check" }, box(name), labelOf(name))));
}

function layout() {
  const chosen = form.elements.layout.value;
  if (chosen !== "own") return chosen ? { crm: chosen } : {};
  const columns = [...$("columns").querySelectorAll(":checked")].map((box) => box.value).join(",");
  if (!columns) throw new Error("Tick at least one column.");
  return { columns };
}

export function offerDownload(currentList, countAgain) {
  form.onchange = showLayout;
  form.onsubmit = async (event) => {
    event.preventDefault();
    const start = async () => post("export", { list: (await currentList()).list, format: event.submitter.value, wait: false, ...layout() });
    if (!(await download(start))) countAgain();
  };
}
