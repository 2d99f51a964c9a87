import type { ReadyAgent } from "../../../agents/transports/transport";
import { memoized } from "../../../base/collections";
import { sameJson } from "../../../json/canonical";
import type { LoadedScenario } from "../../../project/load-scenario";
import { disclosureOf, type Disclosure } from "../../../simulation/disclosure";
import type { Run } from "../../../simulation/result";
import type { EvalOptions } from "../trial";
import { assessmentOf, basisOf, factsOf, usageOf } from "./facts";
import {
  plannedId,
  setupOf,
  summaryOfTwin,
  trialKey,
  type LoggedResult,
  type RecordedAgent,
  type ResultRecord,
  type Trial,
} from "./records";

/** One overlay's place in the log. */
export interface OverlayLog {
  stored: (trial: Trial) => LoggedResult | undefined;
  /** Appends the run. One that `isKept` is appended only if it now amounts to something else. */
  record: (trial: Trial, run: Run, milliseconds: number, isKept?: boolean) => void;
}

/** `name` is the overlay's path in its repository, and `copy` its number in the plan. */
export type Recorder = (name: string, copy: number, loaded: LoadedScenario | { refusal: string }) => OverlayLog;

/** Who answers at one disclosure, or at each overlay's own. */
export const recordedAgent = (
  { name, kind, settings, settingsAt }: ReadyAgent,
  disclosure: Disclosure | null,
): RecordedAgent => ({
  name,
  kind,
  settings: (disclosure && settingsAt?.(disclosure)) ?? settings,
});

export const setupsOf = (agent: ReadyAgent): ((disclosure: Disclosure) => string) =>
  memoized((disclosure: Disclosure) => setupOf(recordedAgent(agent, disclosure), disclosure));

/** A kept result is judged anew, under the present expectations and by the present evaluator. */
function revisionOf(before: LoggedResult, line: ResultRecord): ResultRecord | undefined {
  const revised = { ...line, finished_at: before.finished_at, duration_ms: before.duration_ms };
  const now = { ...revised, turns: undefined, twin: summaryOfTwin(line.twin) };
  const then = { ...before, overlay: line.overlay, basis: line.basis, read: undefined };
  return sameJson(now, then) ? undefined : revised;
}

/** Turns runs into a log's lines. It knows no file, so any thread can do this. */
export function createRecorder(
  options: EvalOptions,
  append: (line: ResultRecord) => void,
  storedAt?: (key: string) => LoggedResult | undefined,
): Recorder {
  const { agent, control } = options;
  const setupAt = setupsOf(agent);
  return (name, copy, loaded) => {
    const played = "refusal" in loaded ? undefined : loaded;
    const disclosure = disclosureOf(played?.scenario.overlay ?? {}, options.disclosure);
    // Hashed again: a file that was edited since the plan was made must not be recorded as the planned one.
    const facts = played ? factsOf(played.scenario, agent, { disclosure, control }) : null;
    const [setup, id] = [setupAt(disclosure), plannedId(facts?.hashes ?? name, copy)];
    const basis = played && basisOf(played, options);
    const stored = (trial: Trial) => storedAt?.(trialKey(setup, id, trial));

    function record(trial: Trial, run: Run, milliseconds: number, isKept = false): void {
      const line: ResultRecord = {
        setup,
        id,
        overlay: name,
        repeat: trial.repeat,
        control: trial.control,
        disclosure,
        finished_at: new Date().toISOString(),
        duration_ms: Math.round(milliseconds),
        basis,
        usage: usageOf(run) ?? null,
        ...assessmentOf(run, facts),
      };
      const before = isKept ? stored(trial) : undefined;
      const news = before ? revisionOf(before, line) : line;
      if (news) append(news);
    }
    return { stored, record };
  };
}
