// What buttons do. The outcome is shown in one place, which stays in sight.
import { $, button, h, problem, soft } from "./dom.js";
import { post } from "./server.js";

let busy = false;

export function tell(node, ...children) {
  const close = button("×", () => node.replaceChildren(), { ariaLabel: "Close this message", className: "close" });
  node.replaceChildren(...(children.length ? [h("div", {}, children), close] : []));
}

// Runs one action at a time, so that a double click does a thing once.
export async function act(waiting, work) {
  if (busy) return;
  busy = true;
  tell($("result"), soft(waiting));
  try {
    await work();
    tell($("result"));
  } catch (error) {
    tell($("result"), problem(error));
  }
  busy = false;
  dispatchEvent(new Event("acted"));
}

const onJob = (route, waiting) => (job, more = {}) => act(waiting, () => post(`job/${route}`, { job, ...more }));
export const resume = onJob("resume", "Starting…");
export const rerun = onJob("rerun", "Starting…");
export const findMore = onJob("find-more", "Starting…");
export const stop = onJob("stop", "Stopping…");
export const retry = onJob("retry", "Trying again…");
export const addOverture = onJob("add-overture", "Adding Overture…");
export const remove = (id) => act("Removing…", () => post("remove", { id }));

// Stop, Resume or Start, whichever the job can do now.
export function runButton({ id, name, state }) {
  const [text, action] = state.is_running ? ["Stop", stop] : [state.has_run ? "Resume" : "Start", resume];
  const isOffered = state.is_running ? !state.is_stopping : state.can_resume;
  return isOffered && button(text, () => action(id), { ariaLabel: `${text} ${name}`, className: state.is_running ? "" : "primary" });
}
