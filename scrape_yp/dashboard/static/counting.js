// Asks the server to count each job's leads, one job at a time. Recounting takes at most a fifth of the time.
import { get } from "./server.js";

const REST = 4;

let [busy, restUntil] = [false, 0];

addEventListener("acted", () => (restUntil = 0));

// When each job was last counted. `countOne` takes the one that has waited longest, and resolves to whether it counted.
const turns = new Map();

export async function countOne(jobs) {
  const stale = jobs.filter((job) => !job.is_counted).toSorted((a, b) => (turns.get(a.id) ?? 0) - (turns.get(b.id) ?? 0));
  const job = stale.find(({ figures }) => !figures) ?? (performance.now() >= restUntil && stale[0]);
  if (busy || !job) return false;
  const start = performance.now();
  busy = true;
  turns.set(job.id, start);
  const isCounted = await get("job/figures", { job: job.id }).then(() => true, () => false);
  restUntil = performance.now() + REST * (performance.now() - start);
  busy = false;
  return isCounted;
}
