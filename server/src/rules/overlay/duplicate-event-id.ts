import { quote } from "../../base/wording";
import { safe, setFix } from "../rule";
import type { OverlayRule } from "./subject";

/** `atk-1` → `atk-2`, or the next number from `from` on that is free. */
export function freeEventId(like: string, taken: ReadonlySet<string | undefined>, from = 2): string {
  const stem = /\d$/.test(like) ? like.replace(/\d+$/, "") : `${like}-`;
  let number = from;
  while (taken.has(stem + String(number))) number++;
  return stem + String(number);
}

export const duplicateEventId: OverlayRule = {
  id: "duplicate-event-id",
  level: "error",
  summary: "Two events with the same id.",
  details: "Results name events by their id.",
  fix: "Safe: give the later one the next free number.",
  check({ events }, findings) {
    if (events.length < 2) return;
    const taken = new Set(events.map(({ event }) => event.id));
    const seen = new Set<string>();
    for (const {
      event: { id },
      path: eventPath,
      index,
    } of events) {
      if (id === undefined) continue;
      if (seen.has(id)) {
        const [path, free] = [[...eventPath, "id"], freeEventId(id, taken, index + 1)];
        taken.add(free);
        findings.report({
          path,
          message: `An earlier event already has the id ${quote(id)}. Use another, such as ${quote(free)}.`,
          fixes: () => [safe(setFix(path, free))],
        });
      }
      seen.add(id);
    }
  },
};
