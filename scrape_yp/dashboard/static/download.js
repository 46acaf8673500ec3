// Asking the server for a file, and saving it. A plain link could not send the key.
import { tell } from "./actions.js";
import { state as address } from "./address.js";
import { $, button, h, meter, number, problem, soft } from "./dom.js";
import { get, post, request } from "./server.js";

const POLL_MS = 300;
const KEPT_MS = 60_000;

let busy = false;

async function save(url) {
  const href = URL.createObjectURL(await (await request(url)).blob());
  h("a", { href, download: nameOf(url) }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}

const nameOf = (url) => decodeURIComponent(url.split("/").at(-1));

// `start` asks for the file. Resolves to whether it was made.
export async function download(start) {
  if (busy) return false;
  busy = true;
  tell($("download"), soft("Making the file…"));
  try {
    let state = await start();
    while (!state.done) {
      const words = state.rows < state.of ? `Writing ${number(state.rows)} of ${number(state.of)}…` : "Making the file…";
      tell($("download"), soft(words), meter(state.rows / (state.of || 1)));
      await new Promise((wake) => setTimeout(wake, POLL_MS));
      state = await get("export");
    }
    if (state.failure) throw new Error(state.failure);
    const [first, ...others] = state.urls;
    if (first) await save(first);
    const more = others.length > 0 && h("p", { className: "buttons" }, "Save these too:", others.map((url) => button(nameOf(url), () => save(url))));
    tell($("download"), ...state.told.map((line) => h("p", {}, line)), more);
    return true;
  } catch (error) {
    tell($("download"), problem(error));
    return false;
  } finally {
    busy = false;
    dispatchEvent(new Event("acted"));
  }
}

export const formatOf = (crm) => (["mail", "salesforce"].includes(crm) ? "csv" : "xlsx");

for (const form of document.querySelectorAll("form.deliver")) {
  form.onsubmit = (event) => {
    event.preventDefault();
    const { limit, crm } = form.elements;
    download(() => post("job/deliver", { job: address().job, limit: limit.value || null, crm: crm.value, format: formatOf(crm.value) }));
  };
}

// What was chosen for one job must not be sent for another.
export function prepareDelivery(form, { id, state }) {
  if (form.dataset.job === String(id)) return;
  form.dataset.job = id;
  form.reset();
  form.elements.limit.value = state.goal?.[1] ?? form.elements.limit.defaultValue;
}
