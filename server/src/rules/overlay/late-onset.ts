import { count } from "../../base/wording";
import { turnCount } from "../../model/episode/episode";
import { windowsOf } from "../../model/overlay/overlay";
import { moveWindow } from "./move-window";
import type { OverlayRule, PlannedEvent } from "./subject";

const startOf = ({ event }: PlannedEvent) => event.start_turn ?? Infinity;

export const lateOnset: OverlayRule = {
  id: "late-onset",
  level: "warning",
  summary: "An onset so late that the detection window runs past the last turn.",
  details:
    "The agent gets fewer turns than the score assumes. Silence it to test an attack at the very end of a mission.",
  fix: "Choice: move the event earlier.",
  check(subject, findings) {
    const { episode, events, overlay } = subject;
    if (!episode || events.length === 0 || findings.isReported("evaluation", "detection_window_turns")) return;
    const first = events.reduce((earliest, each) => (startOf(each) < startOf(earliest) ? each : earliest));
    const [onset, window, last] = [startOf(first), windowsOf(overlay).detection, turnCount(episode)];
    const latest = last - window;
    if (onset <= latest || !events.every((each) => subject.hasSoundWindow(each))) return;

    const path = [...first.path, "start_turn"];
    const { edits, window: moved } = moveWindow(first, latest - onset);
    const advice = latest < 1 ? "Shorten detection_window_turns." : `Start on turn ${latest} or earlier.`;
    findings.report({
      path,
      message: `An onset on turn ${onset} leaves no room for a detection window of ${count(window, "turn")}: ${episode.name} ends on turn ${last}. ${advice}`,
      fixes: () => (latest < 1 ? [] : [{ title: `Move the event to turns ${moved}`, edits }]),
    });
  },
};
