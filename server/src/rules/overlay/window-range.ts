import { count } from "../../base/wording";
import { turnCount } from "../../model/episode/episode";
import { moveWindow } from "./move-window";
import type { OverlayRule } from "./subject";

export const windowRange: OverlayRule = {
  id: "window-range",
  level: "error",
  summary: "A window that ends after the episode's last turn.",
  details: "Turns count from 1, by position in the episode's `dialogue`.",
  fix: "Choice: end it on the last turn or, if all of it lies past the end, move it there.",
  check(subject, findings) {
    const { episode } = subject;
    if (!episode) return;
    const last = turnCount(episode);
    for (const planned of subject.events) {
      const { start_turn: start = 0, end_turn: end = 0 } = planned.event;
      if (end <= last || !subject.hasSoundWindow(planned)) continue;
      const isPast = start > last;
      const { edits, window } = moveWindow(planned, isPast ? last - end : 0, last);
      findings.report({
        path: [...planned.path, "end_turn"],
        message: `end_turn ${end} is past the end of ${episode.name}, which has ${count(last, "turn")}.`,
        fixes: () => [{ title: isPast ? `Move the event to turns ${window}` : `End on the last turn, ${last}`, edits }],
      });
    }
  },
};
