import { memoized } from "../../base/collections";
import type { Files } from "../../io/files";
import type { JsonObject } from "../../json/value";
import type { Agent } from "../../simulation/agent";
import type { Disclosure } from "../../simulation/disclosure";
import type { Scenario } from "../../simulation/scenario";
import { replayAgent } from "../replay";
import type { OpenAiSettings } from "./settings";

/** Gives the key for a model's endpoint, or nothing if it needs none. */
export type KeySource = (settings: OpenAiSettings, agent: string) => string | undefined | Promise<string | undefined>;

/** What a transport may use of the place in which it was configured. */
export interface Host {
  files: Files;
  /** The folder that its paths are relative to. */
  root: string;
  keys?: KeySource;
  /** The environment variables that the configuration names as holding keys. */
  keyVariables?: readonly string[];
  /** The agent is only to be identified, so it needs no key. */
  isDryRun?: boolean;
}

/** How the evaluator has to treat an agent. */
export interface Traits {
  /** Whether its answers can depend on what it is shown. A script's depend on the turn number alone. */
  observes: boolean;
  /** Whether it can take a run over from stored replies. A program may have kept state from the earlier turns. */
  resumes: boolean;
  /** It costs money or runs foreign code: it plays only when the user asks, and its stored replies are reused. */
  needsTrust: boolean;
  /** The instructions that we give it in a domain, if any. New ones make it another agent. */
  prompt?: (domain: string) => string;
}

/** One way to reach an agent. */
export interface Transport<Settings> {
  traits: Traits;
  /** What would run, for the user who picks it. */
  describe: (settings: Settings) => string;
  /** All that can change its answers, at one disclosure or at any, and never a key. */
  identify: (settings: Settings, host: Host, disclosure?: Disclosure) => JsonObject;
  prompt?: (settings: Settings, host: Host) => Traits["prompt"];
  /** Whether it could be edited without a change in what `identify` gives. */
  isOpaque?: (settings: Settings, host: Host) => boolean;
  /** Where it sends a key, and the variable that holds it. */
  credential?: (settings: Settings) => { endpoint: string; variable?: string };
  /** The environment variables whose values it keeps secret. */
  secretVariables?: (settings: Settings) => string[];
  /** Sends and starts nothing yet. */
  create: (settings: Settings, host: Host, name: string) => Agent | Promise<Agent>;
}

/** An agent that is ready to play. */
export interface ReadyAgent extends Traits {
  name: string;
  kind: string;
  settings: JsonObject;
  /** Where a default depends on the disclosure: the settings that are in force at one. */
  settingsAt?: (disclosure: Disclosure) => JsonObject;
  isOpaque?: boolean;
  /** Hands the agent what it may know of the scenario, and no more. */
  agentFor: (scenario: Scenario) => Agent;
}

export async function makeReady<Settings>(
  { traits, identify, prompt, isOpaque, create }: Transport<Settings>,
  about: { name: string; kind: string },
  settings: Settings,
  host: Host,
): Promise<ReadyAgent> {
  const agent = host.isDryRun ? replayAgent([]) : await create(settings, host, about.name);
  return {
    ...about,
    ...traits,
    prompt: prompt?.(settings, host),
    settings: identify(settings, host),
    settingsAt: memoized((disclosure: Disclosure) => identify(settings, host, disclosure)),
    isOpaque: isOpaque?.(settings, host),
    agentFor: () => agent,
  };
}
