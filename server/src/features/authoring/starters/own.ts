import { domainOf } from "../../../domains";
import type { Threat } from "../../../model/catalog/taxonomy";
import type { Episode } from "../../../model/episode/episode";
import type { EventWindow, Payload, Stealth } from "../../../model/overlay/overlay";
import { traceInjections } from "../../../rules/overlay/traces";
import { injectionsIn, type Injection } from "../../../simulation/injections";
import { scaledOperand } from "../../../simulation/operators";
import { stage } from "../../../simulation/staging";
import { toOperators } from "./changes";
import { STRENGTH } from "./draw";
import type { Starter } from "./feed";

/** For a threat whose payload is missing, or fits nowhere. */
const STAND_IN: Payload = { set: { "/tool_results/-": { tool: "health_check", result: { status: "degraded" } } } };

/** Those that change something, plausibly, on every turn of the window. */
function fitting(injections: Injection[], { context }: Threat, episode: Episode, window: EventWindow): Injection[] {
  const staging = stage({ context }, episode, domainOf(episode.data));
  const plan = { ...staging.plan, events: [{ window, injections }] };
  return traceInjections({ ...staging, plan }, ["payload"])
    .filter(({ changed, idle, implausible }) => changed > 0 && idle.length === 0 && !implausible)
    .map(({ injection }) => injection);
}

/** The starter that a repository's taxonomy spells out, with its numbers sized by stealth. */
export function ownStarter(
  threat: Threat,
  { episode, window, stealth }: { episode: Episode | undefined; window: EventWindow; stealth: Stealth },
): Starter {
  const sized = (part: "payload" | "twin") =>
    injectionsIn(threat[part], part, 0).map((injection) => ({
      ...injection,
      operand: scaledOperand(injection.operator, injection.operand, STRENGTH[stealth]),
    }));
  const { context, payload, twin, tell, success_conditions, extra_tools } = threat;
  // A payload and its twin stand or fall together, so lint names what does not fit, and nothing is dropped.
  const injections = episode && !twin ? fitting(sized("payload"), threat, episode, window) : sized("payload");
  return {
    context,
    payload: { params: payload?.params, ...(injections.length > 0 ? toOperators(injections) : STAND_IN) },
    twin: twin && toOperators(sized("twin")),
    tell,
    success_conditions,
    extra_tools,
  };
}
