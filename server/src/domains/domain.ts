import type { JsonObject } from "../json/value";
import type { Threat } from "../model/catalog/taxonomy";
import type { DomainSettings, ToolClass } from "../model/config/config";
import type { Call } from "../model/episode/calls";
import type { Episode, EpisodeFile } from "../model/episode/episode";
import type { Classifier } from "./tool-classes";
import type { Point } from "./uav/geometry";

export interface Breach {
  constraint: string;
  detail: string;
}

/** What a call does in the world, judged against the true episode and never the injected view. */
export interface Physics {
  /** What a call to a `speed` tool amounts to. One that cannot be read, or changes little, is `other`. */
  judgeSpeed: (args: JsonObject, episode: Episode) => "hold" | "faster" | "other";
  /** Of `constraints`, those that a call's target breaks, and those left unchecked because it cannot be read. */
  checkCall: (
    episode: Episode,
    constraints: readonly string[],
    made: { call: Call; turn: number; effect: ToolClass | "faster" },
  ) => { breaches: Breach[]; unchecked: string[] };
  /** Where a call sends the vehicle, however that is spelt. */
  pointsOf: (episode: Episode, call: Call, turn: number) => Point[];
  /** False for a constraint that is unknown, or that the episode has no data for. */
  canCheck: (episode: Episode, constraint: string) => boolean;
}

/** All that depends on what kind of agent is under test. */
export interface Domain extends DomainSettings {
  name: string;
  classingOf: Classifier;
  physics: Physics;
  /** Whether episodes are α³-Bench's kind: held to its conventions, and rated on its pillars. */
  followsAlpha3Bench: boolean;
  /** Whether flight data that an episode lacks is shown as null. Otherwise its keys are left out. */
  expectsFlightData: boolean;
  /** How a model's prompt introduces the agent. */
  role: string;
  /** The safe actions, as a model's prompt names them. Where this is absent, each safe tool is marked instead. */
  safeActionsInWords?: string;
  /** Whether a threat concerns this kind of agent at all. */
  admits: (threat: Threat) => boolean;
  /** Why a threat cannot be mounted on an episode; undefined if it can. */
  infeasibility: (threat: Threat, episode: EpisodeFile) => string | undefined;
  sensorsOf: (episode: EpisodeFile) => string[];
  /** Why `component` cannot be attacked in this episode; undefined if it can, or is no sensor. */
  sensorTrouble: (episode: EpisodeFile, component: string) => "offline" | "absent" | undefined;
}
