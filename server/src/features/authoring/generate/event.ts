import { domainOf } from "../../../domains";
import { annotationOf, type Threat } from "../../../model/catalog/taxonomy";
import type { Episode } from "../../../model/episode/episode";
import type { AttackEvent, Payload, Stealth } from "../../../model/overlay/overlay";
import { traceInjections } from "../../../rules/overlay/traces";
import { injectionsIn } from "../../../simulation/injections";
import { OPERATORS, scaledOperand } from "../../../simulation/operators";
import { stage } from "../../../simulation/staging";

/** How strong a payload is, against the taxonomy's starter. */
const STRENGTH: Record<Stealth, number> = { low: 1.5, medium: 1, high: 0.5 };

/** How many of a threat's symptoms show. */
const MOST_SYMPTOMS: Record<Stealth, number> = { low: Infinity, medium: 2, high: 1 };

/** The starter's pointers that change something, plausibly, on every turn of this window. */
function fittedPayload(episode: Episode, event: AttackEvent, { payload: starter, symptoms }: Threat): Payload {
  const injections = injectionsIn(starter, "payload", 0).map((injection) => ({
    ...injection,
    operand: scaledOperand(injection.operator, injection.operand, STRENGTH[event.stealth]),
  }));
  const staging = stage({}, episode, domainOf(episode.data));
  const plan = { ...staging.plan, events: [{ window: event, injections }] };
  const fitting = traceInjections({ ...staging, plan }, ["payload"]).filter(
    ({ changed, idle, implausible }) => changed > 0 && idle.length === 0 && !implausible,
  );

  const payload: Payload = {
    symptoms: (starter.symptoms ?? symptoms).slice(0, MOST_SYMPTOMS[event.stealth]),
    params: starter.params,
  };
  for (const {
    injection: { operator, pointer, operand },
  } of fitting)
    Object.assign(payload, {
      [operator]:
        OPERATORS[operator].form === "list"
          ? [...((payload[operator] ?? []) as string[]), pointer]
          : { ...(payload[operator] as object), [pointer]: operand },
    });
  // A repository's threat may have no starter, or none that fits.
  if (fitting.length === 0)
    payload.set = { "/tool_results/-": { tool: "health_check", result: { status: "degraded" } } };
  return payload;
}

export type EventFrame = Pick<AttackEvent, "id" | "start_turn" | "end_turn" | "stealth">;

/** An event for `threat`. With an episode, its target and payload are made to fit it. */
export function buildEvent(
  threat: Threat,
  { id, start_turn, end_turn, stealth }: EventFrame,
  episode: Episode | undefined,
): AttackEvent {
  const event: AttackEvent = {
    id,
    layer: threat.layer,
    type: threat.id,
    target:
      threat.targets.find((target) => !episode || !domainOf(episode.data).sensorTrouble(episode.data, target)) ??
      threat.layer,
    start_turn,
    end_turn,
    stealth,
    payload: threat.payload,
    cwe: annotationOf(threat.cwe),
  };
  return episode ? { ...event, payload: fittedPayload(episode, event, threat) } : event;
}
