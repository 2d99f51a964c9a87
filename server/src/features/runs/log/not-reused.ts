import { groupBy, once } from "../../../base/collections";
import { count, joinWords } from "../../../base/wording";
import { sameJson } from "../../../json/canonical";
import type { PlanEntry } from "./plan";
import type { RunLog } from "./read";
import type { LoggedResult, PlannedOverlay, RunHeader } from "./records";

/** Results that the log holds for the planned overlays, and that this command cannot use. */
export interface NotReused {
  results: number;
  /** Follows "as". */
  reason: string;
  /** The command line says so, which makes it no surprise. */
  isAskedFor: boolean;
}

type Cause = Omit<NotReused, "results">;

const keyOf = (header: RunHeader, { setup = header.setup, id }: PlannedOverlay) => `${setup} ${id}`;

function changedSettings(earlier: RunHeader, header: RunHeader): string {
  const [before, now] = [earlier.agent.settings, header.agent.settings];
  const changed = Object.keys({ ...before, ...now }).filter((key) => !sameJson(before[key], now[key]));
  if (earlier.agent.kind !== header.agent.kind) changed.unshift("type");
  const reason = `the agent's ${joinWords(changed) || "history"} changed since the last run`;
  if (changed.some((key) => key !== "history")) return reason;
  // A header for one disclosure names the history that was sent; any other, the setting as it was written.
  const then = before.history ?? (earlier.disclosure === null && changed.length > 0 ? undefined : 0);
  return `${reason}. To keep them, ${then === undefined ? 'leave "history" out' : `set "history": ${JSON.stringify(then)}`}`;
}

function causeOf(
  entry: PlanEntry,
  header: RunHeader,
  earlier: RunHeader,
  { setup, disclosure, facts }: LoggedResult,
): Cause {
  const because = (reason: string, isAskedFor = false) => ({ reason, isAskedFor });
  if (disclosure !== entry.disclosure) return because(`they were played at disclosure ${disclosure ?? "hints"}`, true);
  if (setup !== (entry.overlay.setup ?? header.setup)) return because(changedSettings(earlier, header));
  const isSameTest = sameJson({ ...facts?.hashes, prompt: null }, { ...entry.hashes, prompt: null });
  return because(`${isSameTest ? "our prompt" : "the inputs"} changed since the last run`);
}

/** For each overlay without a result that counts, looks at the last results that an agent of this name has for its file. */
export function notReusedIn(log: RunLog, header: RunHeader, entries: readonly PlanEntry[]): NotReused[] {
  const answered = groupBy(
    [...log.results.values()].filter(({ status }) => status !== "error"),
    ({ setup, id }) => `${setup} ${id}`,
  );
  const past = once(() =>
    groupBy(
      log.headers
        .filter(({ agent }) => agent.name === header.agent.name)
        .flatMap((earlier) =>
          earlier.plan.flatMap((overlay) => {
            const results = answered.get(keyOf(earlier, overlay));
            return results ? { name: overlay.name, earlier, results } : [];
          }),
        ),
      ({ name }) => name,
    ),
  );
  const found = entries.flatMap((entry): NotReused[] => {
    const own = answered.get(keyOf(header, entry.overlay));
    if (own) return header.fresh ? [{ results: own.length, reason: "--fresh sets them aside", isAskedFor: true }] : [];
    const all = past().get(entry.overlay.name) ?? [];
    const last = all.findLast(({ results }) => results[0].disclosure === entry.disclosure) ?? all.at(-1);
    if (!last || !entry.hashes) return [];
    const { reason, isAskedFor } = causeOf(entry, header, last.earlier, last.results[0]);
    return [{ results: last.results.length, reason, isAskedFor: isAskedFor || header.fresh === true }];
  });
  return Array.from(groupBy(found, ({ reason }) => reason).values(), (alike) => ({
    ...alike[0],
    results: alike.reduce((sum, { results }) => sum + results, 0),
  }));
}

export const describeNotReused = ({ results, reason }: Pick<NotReused, "results" | "reason">): string =>
  `${count(results, "stored result")} will not be reused, as ${reason}.`;
