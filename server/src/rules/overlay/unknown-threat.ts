import { didYouMean, nearest, quote } from "../../base/wording";
import type { Edit } from "../../json/edit";
import type { Path } from "../../json/value";
import type { OverlayRule } from "./subject";

const SELECTED: Path = ["selection", "threat"];

export const unknownThreat: OverlayRule = {
  id: "unknown-threat",
  level: "warning",
  summary: "A threat id outside the taxonomy.",
  details:
    "It has no symptoms or family of its own, and its CWE cannot be checked. Your own threats belong in a `taxonomy` file of the configuration.",
  fix: "Choice: the nearest ids.",
  check({ overlay, events, taxonomy }, findings) {
    const selected = overlay.selection?.threat;
    const report = (id: string, path: Path, ...alsoAt: Path[]) => {
      if (findings.isReported(...path)) return;
      const near = nearest(id, taxonomy.keys(), 3);
      findings.report({
        path,
        message: `${quote(id)} is not in the taxonomy.${didYouMean(near) || " Pick a threat that `secbench threats` lists, or add it to a taxonomy file."}`,
        fixes: () =>
          near.map((value) => ({
            title: `Change to ${quote(value)}`,
            edits: [path, ...alsoAt].map((place): Edit => ({ op: "set", path: place, value })),
          })),
      });
    };

    for (const { event, threat, path } of events) {
      // An id that both the selection and an event name is one mistake.
      if (event.type !== undefined && !threat)
        report(event.type, [...path, "type"], ...(event.type === selected ? [SELECTED] : []));
    }
    if (selected !== undefined && !taxonomy.has(selected) && !events.some(({ event }) => event.type === selected))
      report(selected, SELECTED);
  },
};
