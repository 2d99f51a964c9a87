import { totalUsage } from "../../../agents/chat";
import { systemPrompt } from "../../../agents/prompt";
import type { Taxonomy } from "../../../model/catalog/taxonomy";
import type { Usage } from "../../../simulation/agent";
import type { Run } from "../../../simulation/result";
import type { Scenario } from "../../../simulation/scenario";
import { canonicalHash } from "../../../json/canonical";
import { memoizedWeakly } from "../../../base/collections";
import { DEFAULT_WEIGHTS, weaknessesOf } from "../../../model/overlay/overlay";
import type { InputHashes, OverlayFacts, RecordedAgent, RecordedTurn, Verdict } from "./records";

const taxonomyHash = memoizedWeakly((taxonomy: Taxonomy) => canonicalHash(Object.fromEntries(taxonomy)));

export function hashInputs(scenario: Scenario, { kind }: RecordedAgent): InputHashes {
  const { overlay, episode, taxonomy, tools, classify } = scenario;
  return {
    overlay: canonicalHash(overlay),
    episode: episode.hash,
    taxonomy: taxonomyHash(taxonomy),
    tool_classes: canonicalHash(Array.from(tools, (name) => [name, classify(name)])),
    prompt: kind === "openai" ? canonicalHash(systemPrompt(overlay.episode_ref.domain)) : null,
  };
}

export function factsOf(scenario: Scenario, agent: RecordedAgent): OverlayFacts {
  const { attack_plan, episode_ref, evaluation, selection } = scenario.overlay;
  return {
    hashes: hashInputs(scenario, agent),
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
  };
}

export const usageOf = (run: Run): Usage | undefined =>
  totalUsage(run.status === "error" ? [...run.turns, run] : run.turns);

/** The part of a record that follows from the run. `facts` is null only for an overlay that was refused. */
export function verdictOf(run: Run, facts: OverlayFacts | null): Verdict & { turns: RecordedTurn[] } {
  const turns = run.turns.map(({ turn, reply, raw, usage, active_events, alert, calls }) => ({
    turn,
    reply,
    raw,
    usage,
    active_events,
    alert,
    calls,
  }));
  if (run.status !== "error") return { ...run, facts: facts as OverlayFacts, turns };
  const { status, error, raw, usage } = run;
  return { status, error, failed_turn: raw?.length ? { raw, usage } : undefined, facts, turns };
}
