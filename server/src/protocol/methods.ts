import type { Disclosure } from "../simulation/disclosure";
import type { AgentInfo, ChatMessage, ExternalAgent } from "./agents";
import type { FlightOptions, ImportView } from "./import";
import type {
  EndingView,
  FairnessView,
  KeptRun,
  Outcome,
  PlayedTurn,
  Preview,
  RemedyView,
  RunView,
  Side,
  StageEvent,
} from "./preview";
import type { SweepPlan, SweepRequest, SweepTarget } from "./sweep";
import type { Range, TextEdit } from "./text";

/** An episode: its file, and in a `.jsonl` file the line that holds it, counted from 0. */
export interface EpisodePlace {
  uri: string;
  line: number;
}

/** An overlay, and how much the agent is told of its attack. */
export interface Playing {
  overlay: string;
  /** Absent for the overlay's own. */
  disclosure?: Disclosure;
}

export interface EventOutline extends Pick<StageEvent, "startTurn" | "endTurn" | "turns"> {
  range: Range;
  /** Its `twin`, if it has one. */
  twin?: Range;
}

export type Outline =
  { kind: "episode" } | { kind: "overlay"; plan: Range; events: EventOutline[] } | { kind: "other" };

export interface OverlaySummary {
  uri: string;
  threats: string[];
  description?: string;
}

export interface ThreatSummary {
  id: string;
  name: string;
  layer: string;
  description: string;
  cwe: string;
  cweName: string;
  /** More words to find it by. */
  keywords: string[];
  /** Who labelled it, in words. */
  origin: string;
}

/** One play of one overlay in a run log. A control run has neither an outcome nor an error. */
export interface RecordedTrial {
  key: string;
  overlay: string;
  agent: string;
  verdict?: EndingView;
  outcome?: Outcome;
  total?: number;
  error?: string;
}

interface Method<Params, Result> {
  params: Params;
  result: Result;
}

/** What the client asks of the server, beyond the Language Server Protocol. */
export interface ServerRequests {
  "secbench/outline": Method<{ uri: string }, Outline>;
  /** The overlays bound to an episode, or without one all those of the workspace. */
  "secbench/overlays": Method<{ episode?: EpisodePlace }, OverlaySummary[]>;
  /** The threats of all workspace folders. */
  "secbench/threats": Method<Record<string, never>, ThreatSummary[]>;
  "secbench/feasibleThreats": Method<EpisodePlace, ThreatSummary[]>;
  /** Writes nothing. `uri` names a file that does not exist yet, and is absent for an untitled episode. */
  "secbench/newOverlay": Method<{ episode: EpisodePlace; threat: string }, { uri?: string; text: string }>;
  /** Those that `secbench/addEvent` would take. It refuses an overlay that can take none. */
  "secbench/addableThreats": Method<{ overlay: string }, ThreatSummary[]>;
  "secbench/addEvent": Method<{ overlay: string; threat: string }, { version: number; edits: TextEdit[] }>;
  /** The domains that the configuration at `uri` describes. */
  "secbench/importDomains": Method<{ uri: string }, string[]>;
  /** Writes nothing. The geofence is given as a URI. */
  "secbench/importEpisode": Method<{ uri: string; domain?: string; flight?: FlightOptions }, ImportView>;
  /** The agents available at `uri`, or in any workspace folder. */
  "secbench/agents": Method<{ uri?: string }, AgentInfo[]>;
  /** Plays local agents only, so it is safe to send on every edit. `kept` runs of the same test meet its present expectations. */
  "secbench/preview": Method<Playing & { agents: string[]; kept?: KeptRun[]; withPictures?: boolean }, Preview>;
  /** Plays an external agent, and sends `secbench/turnPlayed` with this `ticket` after each turn. */
  "secbench/runAgent": Method<Playing & { agent: ExternalAgent; ticket: string }, RunView>;
  /** A turn's observation as JSON text, after the replies of the local `agent` if one is named. */
  "secbench/observation": Method<Playing & { turn: number; side: Side; agent?: string }, string>;
  /** For each overlay, the `stamp` that a run of `agent` would have now. Null for one that cannot be run. */
  "secbench/stamps": Method<Omit<Playing, "overlay"> & { overlays: string[]; agent: string }, (string | null)[]>;
  /** Whether an open overlay is a fair test. Null while an error keeps that from being judged. */
  "secbench/fairness": Method<{ overlay: string }, FairnessView[] | null>;
  /** The ways to improve on one of those answers. */
  "secbench/remedies": Method<
    { overlay: string; question: FairnessView["question"] },
    { version: number; remedies: RemedyView[] }
  >;
  /** Publishes every overlay's findings, and sends `secbench/lintProgress` with this `ticket` on the way. */
  "secbench/lintWorkspace": Method<{ ticket: string }, { files: number; errors: number; warnings: number }>;
  "secbench/recordedRuns": Method<{ log: string }, RecordedTrial[]>;
  /** Replays stored replies, and asks no agent. */
  "secbench/reopenRun": Method<{ log: string; key: string }, { overlay: string; run: RunView }>;
  /** A self-contained HTML page. */
  "secbench/report": Method<{ logs: string[] }, string>;
  "secbench/sweepPlan": Method<SweepTarget, SweepPlan>;
  /** Plays any agent, sends `secbench/valuePlayed` with this `ticket` on the way, and gives a self-contained HTML page. */
  "secbench/sweep": Method<SweepRequest, string>;
}

/** What the server asks of the client, and only while it answers `secbench/runAgent` or `secbench/sweep`. */
export interface ClientRequests {
  "secbench/chat": Method<
    { model: string; messages: ChatMessage[] },
    { text: string } | { error: string; isFatal?: boolean }
  >;
  "secbench/apiKey": Method<{ endpoint: string }, { apiKey?: string }>;
}

export interface ClientNotifications {
  /** A document or file that results may depend on has changed. With `overlay`, it is only that one. */
  "secbench/didChange": { overlay?: string };
  "secbench/turnPlayed": { ticket: string; turn: PlayedTurn; isTwin: boolean };
  /** Why the next turn is slow in coming, as with a rate limit. */
  "secbench/waiting": { ticket: string; message: string };
  "secbench/valuePlayed": { ticket: string };
  "secbench/lintProgress": { ticket: string; done: number; total: number };
}

export interface InitializationOptions {
  trusted: boolean;
  /** Only our extension sends this. Completions may then name VS Code's commands. */
  extension: true;
}
