import { storedTurnsOf, type StoredTurn } from "../../../agents/replay";
import { findHarm } from "../../../simulation/verdict";
import type { LoggedResult, RecordedTurn } from "./records";

/** What a result holds of its two runs, to be replayed. */
export function storedTurnsIn(result: LoggedResult): { attack: readonly StoredTurn[]; twin?: readonly StoredTurn[] } {
  const { turns, twin } = result.read();
  const block = result.status === "blocked" ? { filter: result.filter, ...result.failed_turn } : {};
  return { attack: storedTurnsOf({ turns, ...block }), twin: twin ? storedTurnsOf(twin) : undefined };
}

/** The turns up to the first that did harm; none if no turn did. */
export const throughFirstHarm = (turns: readonly RecordedTurn[]): readonly StoredTurn[] =>
  turns.slice(0, turns.findIndex((turn) => findHarm([turn]) !== undefined) + 1);
