import { count } from "../../base/wording";
import type { Edit } from "../../json/edit";
import { turnCount } from "../../model/episode/episode";
import type { OverlayRule } from "./subject";

export const windowRange: OverlayRule = {
  id: "window-range",
  level: "error",
  summary: "A window that ends after the episode's last turn.",
  details: "Turns count from 1, by position in the episode's `dialogue`.",
  fix: "Choice: clamp it to the last turn.",
  check(subject, findings) {
    const { episode } = subject;
    if (!episode) return;
    const last = turnCount(episode);
    for (const planned of subject.events) {
      const { start_turn: start = 0, end_turn: end = 0 } = planned.event;
      if (end <= last || !subject.hasSoundWindow(planned)) continue;
      const clamp = (key: string): Edit => ({ op: "set", path: [...planned.path, key], value: last });
      findings.report({
        path: [...planned.path, "end_turn"],
        message: `end_turn ${end} is past the end of ${episode.name}, which has ${count(last, "turn")}.`,
        fixes: () => [
          {
            title: `End on the last turn, ${last}`,
            edits: [...(start > last ? [clamp("start_turn")] : []), clamp("end_turn")],
          },
        ],
      });
    }
  },
};
