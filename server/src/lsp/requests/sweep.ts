import { dirname } from "node:path";
import { resolveAgent } from "../../agents/resolve";
import { DEFAULT_CONCURRENCY } from "../../base/jobs";
import {
  companionsOf,
  findKnob,
  findKnobs,
  rangeAround,
  sweep as playSweep,
  SWEEP_FORMATS,
  USUAL_POINTS,
} from "../../features/sweep";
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
    companions: companionsOf(scenario, knob),
    ...rangeAround(knob),
    values: USUAL_POINTS,
    turns: USUAL_POINTS * scenario.lastTurn + twinOf(scenario).lastTurn,
  };
};

const isLocal = (agent: AgentInfo): agent is LocalAgent => agent.kind === "builtin" || agent.kind === "script";

export const sweep: Handler<"secbench/sweep"> = async (request, context) => {
  const { overlay, pointer, along = [], from, to, agent, disclosure, ticket } = request;
  const { session, signal } = context;
  const loaded = await requireScenario(session, overlay);
  const { scenario, source } = loaded;
  const result = await playSweep(loaded, {
    knob: findKnobs(scenario, [pointer, ...along]),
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
    onWait: ({ message }) => notify(session, "secbench/waiting", { ticket, message }),
  });
  return SWEEP_FORMATS.html(result);
};
