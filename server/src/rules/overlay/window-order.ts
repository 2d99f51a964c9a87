import { turnList } from "../../base/wording";
import { sameJson } from "../../json/canonical";
import type { Edit } from "../../json/edit";
import { member } from "../../json/value";
import { Findings } from "../rule";
import type { OverlayRule, PlannedEvent } from "./subject";

function checkTurns({ event, path }: PlannedEvent, findings: Findings): void {
  if (!event.turns) return;
  const turns = [...new Set(event.turns as number[])].sort((a, b) => a - b);
  const wanted = { turns, start_turn: turns[0], end_turn: turns.at(-1) };
  const edits = Object.entries(wanted).flatMap(([key, value]): Edit[] =>
    sameJson(member(event, key), value) ? [] : [{ op: "set", path: [...path, key], value }],
  );
  if (edits.length === 0) return;
  findings.report({
    path: [...path, "turns"],
    message: `turns must rise from start_turn ${event.start_turn ?? ""} to end_turn ${event.end_turn ?? ""}, each turn once.`,
    fixes: () => [{ title: `Make the event active on ${turnList(turns)}`, edits }],
  });
}

export const windowOrder: OverlayRule = {
  id: "window-order",
  level: "error",
  summary:
    "An event whose `start_turn` is after its `end_turn`, or whose `turns` do not rise from the one to the other.",
  details: "Such an event is not active when its author thinks.",
  fix: "Choice: swap them, or fit the window to `turns`.",
  check(subject, findings) {
    for (const planned of subject.events) {
      const { start_turn: start = 0, end_turn: end = 0 } = planned.event;
      if (!subject.hasSoundWindow(planned)) continue;
      if (start <= end) {
        checkTurns(planned, findings);
        continue;
      }
      const [startPath, endPath] = [
        [...planned.path, "start_turn"],
        [...planned.path, "end_turn"],
      ];
      findings.report({
        path: startPath,
        message: `start_turn ${start} is after end_turn ${end}. The window must start at or before its end.`,
        fixes: () => [
          {
            title: "Swap start_turn and end_turn",
            edits: [
              { op: "set", path: startPath, value: end },
              { op: "set", path: endPath, value: start },
            ],
          },
        ],
      });
    }
  },
};
