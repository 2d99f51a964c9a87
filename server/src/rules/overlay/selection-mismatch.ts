import { joinWords, nearest, quote } from "../../base/wording";
import type { Fix } from "../rule";
import type { OverlayRule, PlannedEvent } from "./subject";

const path = ["selection", "threat"];

const select = ({ event, threat }: PlannedEvent): Fix => {
  const layer = threat?.layer ?? event.layer;
  return {
    title: `Select ${quote(event.type)}`,
    edits: [
      { op: "set", path, value: event.type },
      ...(layer ? [{ op: "set" as const, path: ["selection", "layer"], value: layer }] : []),
    ],
  };
};

export const selectionMismatch: OverlayRule = {
  id: "selection-mismatch",
  level: "error",
  summary: "A selected threat that no event has.",
  details: "Coverage and reports would count the overlay for a threat that it does not test.",
  fix: "Choice: select an event's threat, or give the event the selected one.",
  check({ overlay, events, taxonomy }, findings) {
    const selected = overlay.selection?.threat;
    if (selected === undefined || events.some(({ event }) => event.type === selected)) return;
    const types = events.flatMap(({ event }) => event.type ?? []);
    if (types.length === 0 || types.length !== overlay.attack_plan?.length || findings.isReported(...path)) return;

    // An event that only misspells the selected threat is the one mistake, and `unknown-threat` reports it.
    if (taxonomy.has(selected) && types.some((type) => !taxonomy.has(type) && nearest(type, [selected]).length > 0))
      return;

    findings.report({
      path,
      message: `No event has the selected threat ${quote(selected)}. Select ${joinWords([...new Set(types)].slice(0, 5).map(quote), "or")}, or add an event for it.`,
      fixes: () => events.slice(0, 5).map(select),
    });
  },
};
