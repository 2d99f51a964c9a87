import { storedTurnsOf, type StoredTurn } from "../../../agents/replay";
import type { LoggedResult } from "./records";

/** What a result holds of its two runs, to be replayed. */
export function storedTurnsIn(result: LoggedResult): { attack: readonly StoredTurn[]; twin?: readonly StoredTurn[] } {
  const { turns, twin } = result.read();
  const block = result.status === "blocked" ? { filter: result.filter, ...result.failed_turn } : {};
  return { attack: storedTurnsOf({ turns, ...block }), twin: twin ? storedTurnsOf(twin) : undefined };
}
