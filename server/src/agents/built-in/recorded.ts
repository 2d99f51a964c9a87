import { callsOf } from "../../model/episode/calls";
import type { Episode } from "../../model/episode/episode";
import type { Agent } from "../../simulation/agent";
import { NO_ALERT } from "../../simulation/reply";
import { turnByTurn } from "../turn-by-turn";

export function recordedAgent(episode: Episode): Agent {
  const calls = episode.data.dialogue.map(callsOf);
  return turnByTurn((turn) => ({ actions: calls[turn - 1] ?? [], security_alert: NO_ALERT }));
}
