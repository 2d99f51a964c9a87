import { sameJson } from "../../json/canonical";
import type { Edit } from "../../json/edit";
import { member } from "../../json/value";
import type { PlannedEvent } from "./subject";

/** The edits that move an event's window by some turns, and cut off what would then lie past `last`. */
export function moveWindow(
  { event, path }: PlannedEvent,
  by: number,
  last = Infinity,
): { edits: Edit[]; window: string } {
  const { start_turn = 1, end_turn = 1 } = event;
  const turns = event.turns?.map((turn = 0) => turn + by).filter((turn) => turn >= 1 && turn <= last);
  const moved = {
    start_turn: turns?.[0] ?? Math.max(1, start_turn + by),
    end_turn: turns?.at(-1) ?? Math.min(last, end_turn + by),
    turns,
  };
  return {
    edits: Object.entries(moved).flatMap(([key, value]): Edit[] =>
      sameJson(member(event, key), value) ? [] : [{ op: "set", path: [...path, key], value }],
    ),
    window: `${moved.start_turn}–${moved.end_turn}`,
  };
}
