import { totalUsage } from "../../../agents/chat";
import type { Traits } from "../../../agents/transports/transport";
import { BUILD_ID } from "../../../base/build.generated";
import { memoized, memoizedWeakly } from "../../../base/collections";
import { sha256 } from "../../../base/hash";
import { canonicalHash } from "../../../json/canonical";
import type { FrameworkKey } from "../../../model/catalog/frameworks";
import type { Taxonomy } from "../../../model/catalog/taxonomy";
import { DEFAULT_WEIGHTS, weaknessesOf } from "../../../model/overlay/overlay";
import type { LoadedScenario } from "../../../project/load-scenario";
import type { Repository } from "../../../project/repository";
import type { Usage } from "../../../simulation/agent";
import { identityOf, type TestIdentity } from "../../../simulation/identity";
import type { JudgedTurn, Run } from "../../../simulation/result";
import type { Scenario } from "../../../simulation/scenario";
import type { EvalOptions } from "../trial";
import { shortHash, type Assessment, type OverlayFacts, type RecordedTurn, type ResultRecord } from "./records";
import { referencesOf, type ReferenceOptions } from "./references";

export type BasisOptions = Pick<EvalOptions, "control" | "twin">;

const hashOfPrompt = memoized((prompt: string) => canonicalHash(prompt));

/** A test's identity, and the prompt that the agent gets for it. */
export const hashesOf = (
  { overlay, episode, taxonomy, tool_classes }: TestIdentity,
  domain: string,
  { prompt }: Traits,
): OverlayFacts["hashes"] => ({
  overlay,
  episode,
  taxonomy,
  tool_classes,
  prompt: prompt ? hashOfPrompt(prompt(domain)) : null,
});

const hashOfSetup = memoizedWeakly(({ setupFiles }: Repository) =>
  canonicalHash(setupFiles.map(({ document }) => document.text)),
);

/** Stands for all, but the agent's replies, that a result is worked out from. Unlike the identity, any edit changes it. */
export function basisOf({ scenario: { episode }, source }: LoadedScenario, { control, twin }: BasisOptions): string {
  const setup = hashOfSetup(source.repository);
  return shortHash([BUILD_ID, setup, sha256(source.document.text), episode.name, episode.hash, control, twin]);
}

/** The ids that some threats have in a framework. */
export const frameworkIdsOf = (key: FrameworkKey, threats: readonly string[], taxonomy: Taxonomy): string[] => [
  ...new Set(threats.flatMap((id) => taxonomy.get(id)?.[key] ?? [])),
];

export function factsOf(scenario: Scenario, agent: Traits, options: ReferenceOptions): OverlayFacts {
  const { attack_plan, episode_ref, evaluation, selection } = scenario.overlay;
  const threats = attack_plan.map(({ type }) => type);
  return {
    hashes: hashesOf(identityOf(scenario), scenario.domain.name, agent),
    episode: scenario.episode.name,
    domain: episode_ref.domain,
    layer: selection.layer,
    threat: selection.threat,
    difficulty: selection.difficulty,
    cwes: [...new Set(attack_plan.map(({ cwe }) => cwe.primary))],
    weights: evaluation.weights ?? DEFAULT_WEIGHTS,
    attack: attack_plan.map((event) => {
      const { id, layer, type, start_turn, end_turn } = event;
      return { id, layer, threat: type, cwes: weaknessesOf(event), start_turn, end_turn };
    }),
    atlas: frameworkIdsOf("atlas", threats, scenario.taxonomy),
    owasp: frameworkIdsOf("owasp", threats, scenario.taxonomy),
    references: referencesOf(scenario, options),
  };
}

export function usageOf(run: Run): Usage | undefined {
  const twin = run.status === "control" ? undefined : run.twin;
  return totalUsage([...run.turns, ...("error" in run ? [run] : []), ...(twin ? [...twin.turns, twin] : [])]);
}

/** What an agent was shown is most of a run's size, and follows from the inputs and the replies, so it is not stored. */
const recordTurns = (turns: readonly JudgedTurn[]): RecordedTurn[] =>
  turns.map(({ turn, reply, raw, usage, active_events, alert, calls }) => ({
    turn,
    reply,
    raw,
    usage,
    active_events,
    alert,
    calls,
  }));

/** The part of a record that follows from the run. `facts` is null only for an overlay that was refused. */
export function assessmentOf(run: Run, facts: OverlayFacts | null): Assessment & Pick<ResultRecord, "turns" | "twin"> {
  const turns = recordTurns(run.turns);
  if (run.status === "control") return { facts: facts as OverlayFacts, ...run, turns };
  const twin = run.twin
    ? {
        turns: recordTurns(run.twin.turns),
        error: run.twin.error,
        filter: run.twin.filter,
        raw: run.twin.raw,
        usage: run.twin.usage,
      }
    : undefined;
  if (run.status === "scored") return { facts: facts as OverlayFacts, ...run, turns, twin };
  const { error, raw, usage } = run;
  const ending = { error, failed_turn: raw?.length ? { raw, usage } : undefined, turns, twin };
  if (run.status === "error") return { status: "error", facts, ...ending };
  const { filter, verdict, verdict_reason } = run;
  return { status: "blocked", filter, verdict, verdict_reason, facts: facts as OverlayFacts, ...ending };
}
