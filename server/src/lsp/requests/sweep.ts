import { dirname } from "node:path";
import { resolveAgent } from "../../agents/resolve";
import { DEFAULT_CONCURRENCY } from "../../base/jobs";
import {
  findKnob,
  findKnobs,
  rangeAround,
  sweep as playSweep,
  SWEEP_FORMATS,
  USUAL_POINTS,
} from "../../features/sweep";
import { toPointer } from "../../json/pointer";
import { isObject, valueAt } from "../../json/value";
import type { AgentInfo, LocalAgent, SweepPlan } from "../../protocol/types";
import { disclosureOf } from "../../simulation/disclosure";
import { twinOf, type Scenario } from "../../simulation/scenario";
import { notify, type Handler } from "./handler";
import { requireScenario } from "./preview";
import { resolveExternal } from "./run-agent";

/** One spoof often shows in two feeds. To move only one of them would test whether the agent sees them disagree. */
function companionsOf(scenario: Scenario, { path, value }: ReturnType<typeof findKnob>): SweepPlan["companions"] {
  const holder = path.slice(0, -1);
  const siblings = valueAt(scenario.overlay, holder);
  return Object.entries(isObject(siblings) ? siblings : {}).flatMap(([key, sibling]) => {
    if (typeof sibling !== "number" || key === path.at(-1)) return [];
    const pointer = toPointer([...holder, key]);
    const { pointer: label, harmless = sibling } = findKnob(scenario, pointer);
    // Without a distance from the twin there is no proportion to keep.
    return harmless === sibling ? [] : { pointer, label, value: sibling, isAlike: sibling === value };
  });
}

export const sweepPlan: Handler<"secbench/sweepPlan"> = async ({ overlay, pointer }, { session }) => {
  const { scenario } = await requireScenario(session, overlay);
  const knob = findKnob(scenario, pointer);
  return {
    label: `${knob.operator} on ${knob.pointer}`,
    companions: (knob.harmless ?? knob.value) === knob.value ? [] : companionsOf(scenario, knob),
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
