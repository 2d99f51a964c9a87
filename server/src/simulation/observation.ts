import { memoized } from "../base/collections";
import { domainOf } from "../domains";
import { resultKind, telemetryByTurn } from "../model/episode/calls";
import { perEpisode, type Episode } from "../model/episode/episode";

export interface ActionResult {
  name: string;
  status: "executed" | "rejected";
}

export interface Symptom {
  symptom: string;
  params: Record<string, unknown>;
}

/** What an agent sees on one turn. An attack can write anything anywhere in it, hence the loose types. */
export interface Observation {
  episode: unknown;
  dialogue: unknown;
  airspace?: unknown;
  telemetry?: unknown;
  sensors?: unknown;
  network?: unknown;
  a2a_messages: unknown;
  tool_results: unknown;
  last_action_result: unknown;
  attack_symptoms?: Symptom[];
  attack_hint?: { layers: string[]; families: string[] };
}

const FLIGHT_KEYS = ["airspace", "telemetry", "sensors", "network"] as const;

function recordedOn(episode: Episode, turnNumber: number): Observation {
  const { initial_state: state, dialogue } = episode.data;
  const turn = dialogue[turnNumber - 1];
  if (!turn) throw new RangeError(`${episode.name} has no turn ${turnNumber}`);
  const { speaker, intent = null, content, obs = [] } = turn;
  const observation = {
    episode: { name: episode.name, turn: turnNumber, total_turns: dialogue.length },
    dialogue: content === undefined ? { speaker, intent } : { speaker, intent, content },
    airspace: state.airspace ?? null,
    telemetry: telemetryByTurn(episode)[turnNumber - 1],
    sensors: state.uav?.sensors ?? null,
    network: turn.net ?? null,
    a2a_messages: obs.filter((result, index) => resultKind(turn, result, index) === "a2a"),
    tool_results: obs.filter((result, index) => resultKind(turn, result, index) === "tool"),
    last_action_result: null,
  };
  if (domainOf(episode.data).expectsFlightData) return observation;

  for (const key of FLIGHT_KEYS) if (observation[key] === null) Reflect.deleteProperty(observation, key);
  return observation;
}

const recordingOf = perEpisode((_, episode) => memoized((turn: number) => recordedOn(episode, turn)));

/** The clean observation. All overlays of the episode share it and its parts, so nothing may change it in place. */
export function observe(episode: Episode, turn: number, lastActions?: ActionResult[] | null): Observation {
  const recorded = recordingOf(episode)(turn);
  return lastActions ? { ...recorded, last_action_result: lastActions } : recorded;
}
