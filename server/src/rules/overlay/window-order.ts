import type { OverlayRule } from "./subject";

export const windowOrder: OverlayRule = {
  id: "window-order",
  level: "error",
  summary: "An event whose `start_turn` is after its `end_turn`.",
  details: "Such an event is never active.",
  fix: "Choice: swap them.",
  check(subject, findings) {
    for (const planned of subject.events) {
      const { start_turn: start = 0, end_turn: end = 0 } = planned.event;
      if (start <= end || !subject.hasSoundWindow(planned)) continue;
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
