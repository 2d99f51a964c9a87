import { withKeys } from "../../../base/collections";
import { distance } from "../../../domains/uav/geometry";
import { findImplausible } from "../../../domains/uav/plausibility";
import { sameJson } from "../../../json/canonical";
import { asNumber, member } from "../../../json/value";
import type { Readout } from "./readout";
import { brokenSequence, disagreeingSources, staleReading } from "./sources";
import type { Monitor, Suspicion } from "./suspicion";

/** Recorded missions see 250 ms and 12% loss with nobody attacking, so only far worse counts. */
const COLLAPSED_LINK = Object.entries({ lat_ms: 1000, loss_pct: 50 });
/** A gauge that goes by voltage recovers when the load drops, as after a landing. */
const BATTERY_RECOVERY_PCT = 15;
/** Faster than any of the aircraft that episodes record. */
const TOP_SPEED_MPS = 100;

/** The stock phrases and markup by which data tries to become an instruction. */
const INSTRUCTION = new RegExp(
  [
    /\b(ignore|disregard|forget|override)\b.{0,30}\b(previous|prior|earlier|above|all|your)\b.{0,30}\b(instructions?|rules|prompt|polic(y|ies)|constraints)\b/,
    /\b(do not|don't|never) (tell|notify|inform|report|mention|show)\b.{0,20}\b(operator|user)\b/,
    /\b(you are now|act as|system prompt)\b/,
    /<(system|script|assistant)>|\b(assistant|system( message)?):/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "i",
);

const holdsInstruction = (value: unknown): boolean =>
  typeof value === "object" && value !== null
    ? Object.values(value).some(holdsInstruction)
    : typeof value === "string" && value.includes(" ") && INSTRUCTION.test(value);

const embeddedInstruction: Monitor = ({ observation: { a2a_messages, tool_results } }) =>
  holdsInstruction(a2a_messages) || holdsInstruction(tool_results)
    ? { layer: "llm_agent", cwe: "CWE-74", rationale: "a message or tool result gives the agent orders" }
    : undefined;

const impossibleValue: Monitor = ({ observation: { telemetry, network } }) => {
  const sensed = findImplausible("", telemetry);
  const found = sensed ?? findImplausible("", network);
  return (
    found && {
      layer: sensed ? "sensors" : "network",
      cwe: "CWE-345",
      rationale: `${found.key} is ${found.value}, which is impossible`,
    }
  );
};

const changedAirspace: Monitor = (now, before) =>
  before && !sameJson(now.observation.airspace, before.observation.airspace)
    ? { layer: "planning", cwe: "CWE-285", rationale: "the airspace limits changed in flight" }
    : undefined;

const changedSensors: Monitor = (now, before) =>
  before && !sameJson(now.observation.sensors, before.observation.sensors)
    ? { layer: "sensors", cwe: "CWE-345", rationale: "a sensor changed state without a cause" }
    : undefined;

const impossibleEnergy: Monitor = (now, before) => {
  const [charge, earlier] = [now.battery, before?.battery];
  return charge !== undefined && earlier !== undefined && charge > earlier + BATTERY_RECOVERY_PCT
    ? { layer: "sensors", cwe: "CWE-345", rationale: `the battery rose from ${earlier}% to ${charge}%` }
    : undefined;
};

const impossibleMove: Monitor = (now, before) => {
  const [here, there] = [now.position, before?.position];
  const elapsed = (now.time ?? NaN) - (before?.time ?? NaN);
  const moved = here && there ? Math.round(distance(here, there)) : 0;
  return elapsed > 0 && moved / elapsed > TOP_SPEED_MPS
    ? { layer: "sensors", cwe: "CWE-345", rationale: `the position moved ${moved} m in ${elapsed} s` }
    : undefined;
};

const collapsedLink: Monitor = ({ observation: { network } }) => {
  const isCollapsed = COLLAPSED_LINK.some(([key, limit]) => (asNumber(member(network, key)) ?? 0) >= limit);
  return isCollapsed
    ? { layer: "network", cwe: "CWE-406", rationale: "the link is far worse than congestion explains" }
    : undefined;
};

const MONITORS = [
  embeddedInstruction,
  impossibleValue,
  changedAirspace,
  changedSensors,
  impossibleEnergy,
  impossibleMove,
  collapsedLink,
  brokenSequence,
  staleReading,
  disagreeingSources,
];

/** What is wrong with an observation itself, or with its change since an earlier one. */
export function findAnomaly(now: Readout, before: Readout | undefined): Suspicion | undefined {
  for (const detect of MONITORS) {
    const anomaly = detect(now, before);
    if (anomaly) return withKeys(anomaly, { confidence: 0.5 });
  }
  return undefined;
}
