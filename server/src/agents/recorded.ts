import { callsOf } from "../episode/calls";
import type { Episode } from "../episode/episode";
import type { Agent } from "../evaluate/agent";
import { NO_ALERT } from "../evaluate/reply";
import { turnByTurn } from "./turn-by-turn";

export function recordedAgent(episode: Episode): Agent {
  const calls = episode.data.dialogue.map(callsOf);
  return turnByTurn((turn) => ({ actions: calls[turn - 1] ?? [], security_alert: NO_ALERT }));
}
