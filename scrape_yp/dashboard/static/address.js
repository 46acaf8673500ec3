// The URL's hash holds the page's state, as in #leads?has_email=true, so reload and Back keep it.

const TYPING_MS = 300;

export const view = () => location.hash.slice(1).split("?")[0];
export const state = () => Object.fromEntries(new URLSearchParams(location.hash.split("?").slice(1).join("?")));

export function hashOf(name, values = {}) {
  const query = String(new URLSearchParams(Object.entries(values).filter(([, value]) => value)));
  return `#${name}${query && "?"}${query}`;
}

export function go(name, values, { replace = false } = {}) {
  if (hashOf(name, values) === location.hash) return;
  history[replace ? "replaceState" : "pushState"](null, "", hashOf(name, values));
  dispatchEvent(new HashChangeEvent("hashchange"));
}

// Returns a form's values. Checkboxes that share a name give one value, with commas between.
export function read(form) {
  const values = {};
  for (const [name, value] of new FormData(form)) if (value) values[name] = name in values ? `${values[name]},${value}` : value;
  return values;
}

export function fill(form, values) {
  for (const field of form.elements) {
    if (!field.name) continue;
    const given = values[field.name];
    if (field.type === "checkbox") field.checked = (given ?? "").split(",").includes(field.value);
    else if (field.type === "radio") field.checked = given ? given === field.value : field.defaultChecked;
    else if (field.value !== (given ?? "")) field.value = given ?? (field.type === "number" ? field.defaultValue : "");
  }
}

// Copies a form's values to the URL as they change. Typing in one field makes one step of history, however long it
// takes. Returns a function that applies a pending change at once.
export function bind(form, name) {
  let [timer, last, pending] = [0, null, null];
  function settle() {
    clearTimeout(timer);
    const field = pending;
    pending = null;
    if (!field || view() !== name) return;
    const isTyped = !["checkbox", "radio", "select-one"].includes(field.type);
    go(name, read(form), { replace: isTyped && field === last });
    if (field.validity.badInput) dispatchEvent(new HashChangeEvent("hashchange")); // its value reads as blank
    last = field;
  }
  form.oninput = ({ target }) => {
    if (!target.name) return;
    clearTimeout(timer);
    pending = target;
    timer = setTimeout(settle, ["checkbox", "radio", "select-one"].includes(target.type) ? 0 : TYPING_MS);
  };
  form.onsubmit = (event) => (event.preventDefault(), settle());
  addEventListener("popstate", () => (last = null));
  return settle;
}
