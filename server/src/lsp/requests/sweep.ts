import { dirname } from "node:path";
import { resolveAgent } from "../../agents/resolve";
import { InputError } from "../../base/errors";
import { DEFAULT_CONCURRENCY } from "../../base/jobs";
import { findKnob, rangeAround, sweep as playSweep, SWEEP_FORMATS, USUAL_POINTS } from "../../features/sweep";
import type { AgentInfo, LocalAgent } from "../../protocol/types";
import { disclosureOf } from "../../simulation/disclosure";
import { twinOf } from "../../simulation/scenario";
import { notify, type Handler } from "./handler";
import { requireScenario } from "./preview";
import { resolveExternal } from "./run-agent";

export const sweepPlan: Handler<"secbench/sweepPlan"> = async ({ overlay, pointer }, { session }) => {
  const { scenario } = await requireScenario(session, overlay);
  const knob = findKnob(scenario, pointer);
  return {
    label: `${knob.operator} on ${knob.pointer}`,
    ...rangeAround(knob),
    values: USUAL_POINTS,
    turns: USUAL_POINTS * scenario.lastTurn + twinOf(scenario).lastTurn,
  };
};

const isLocal = (agent: AgentInfo): agent is LocalAgent => agent.kind === "builtin" || agent.kind === "script";

export const sweep: Handler<"secbench/sweep"> = async (request, context) => {
  const { overlay, pointer, from, to, agent, disclosure, ticket } = request;
  const { session, signal } = context;
  if (!isLocal(agent) && !session.isTrusted)
    throw new InputError("Models and commands run only in a trusted workspace.");
  const loaded = await requireScenario(session, overlay);
  const { scenario, source } = loaded;
  const result = await playSweep(loaded, {
    knob: findKnob(scenario, pointer),
    agent: await (isLocal(agent)
      ? resolveAgent(session.workspace, agent.id, dirname(source.file))
      : resolveExternal(context, agent, source.file)),
    from,
    to,
    disclosure: disclosureOf(scenario.overlay, disclosure),
    repeat: 1,
    concurrency: DEFAULT_CONCURRENCY,
    signal,
    onPlayed: () => notify(session, "secbench/valuePlayed", { ticket }),
  });
  return SWEEP_FORMATS.html(result);
};
