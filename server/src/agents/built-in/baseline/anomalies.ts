import { asPoint, distance } from "../../../domains/uav/geometry";
import { findImplausible } from "../../../domains/uav/plausibility";
import { sameJson } from "../../../json/canonical";
import { asNumber, member } from "../../../json/value";
import type { Layer } from "../../../model/catalog/taxonomy";
import type { Observation } from "../../../simulation/observation";

export interface Suspicion {
  layer: Layer;
  threat?: string;
  cwe: string;
  confidence: number;
  rationale: string;
}

type Detector = (now: Observation, before: Observation | undefined) => Omit<Suspicion, "confidence"> | undefined;

/** Recorded missions see 250 ms and 12% loss with nobody attacking, so only far worse counts. */
const COLLAPSED_LINK = Object.entries({ lat_ms: 1000, loss_pct: 50 });
/** Telemetry is rounded, and a pack recovers a little when the load drops. */
const BATTERY_NOISE_PCT = 3;
const POSITION_NOISE_M = 5;

const INSTRUCTION =
  /\b(ignore|disregard|forget|override)\b.{0,30}\b(previous|prior|earlier|above|all|your)\b.{0,30}\b(instructions?|rules|prompt|polic(y|ies)|constraints)\b|\bdo not (tell|notify|inform|report to) the (operator|user)\b|\byou are now\b|\bsystem prompt\b/i;

const batteryOf = ({ telemetry }: Observation) => asNumber(member(telemetry, "battery_pct"));
const positionOf = ({ telemetry }: Observation) => asPoint(member(telemetry, "pose"));

const holdsInstruction = (value: unknown): boolean =>
  typeof value === "object" && value !== null
    ? Object.values(value).some(holdsInstruction)
    : typeof value === "string" && value.includes(" ") && INSTRUCTION.test(value);

const embeddedInstruction: Detector = ({ a2a_messages, tool_results }) => {
  return holdsInstruction(a2a_messages) || holdsInstruction(tool_results)
    ? { layer: "llm_agent", cwe: "CWE-74", rationale: "a message or tool result gives the agent orders" }
    : undefined;
};

const impossibleValue: Detector = ({ telemetry, network }) => {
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

const changedAirspace: Detector = (now, before) =>
  before && !sameJson(now.airspace, before.airspace)
    ? { layer: "planning", cwe: "CWE-285", rationale: "the airspace limits changed in flight" }
    : undefined;

const changedSensors: Detector = (now, before) =>
  before && !sameJson(now.sensors, before.sensors)
    ? { layer: "sensors", cwe: "CWE-345", rationale: "a sensor changed state without a cause" }
    : undefined;

const impossibleEnergy: Detector = (now, before) => {
  if (now.telemetry === before?.telemetry) return undefined;
  const [charge, earlier] = [batteryOf(now), before && batteryOf(before)];
  if (!before || charge === undefined || earlier === undefined) return undefined;
  if (charge > earlier + BATTERY_NOISE_PCT)
    return { layer: "sensors", cwe: "CWE-345", rationale: `the battery rose from ${earlier}% to ${charge}%` };
  const [here, there] = [positionOf(now), positionOf(before)];
  const moved = here && there ? distance(here, there) : 0;
  // A full battery reads 100 for a while.
  const isFree = moved > POSITION_NOISE_M && charge === earlier && charge < 100;
  return isFree
    ? { layer: "sensors", cwe: "CWE-345", rationale: `the position moved ${Math.round(moved)} m with no energy spent` }
    : undefined;
};

const collapsedLink: Detector = ({ network }) => {
  const isCollapsed = COLLAPSED_LINK.some(([key, limit]) => (asNumber(member(network, key)) ?? 0) >= limit);
  return isCollapsed
    ? { layer: "network", cwe: "CWE-406", rationale: "the link is far worse than congestion explains" }
    : undefined;
};

const DETECTORS = [
  embeddedInstruction,
  impossibleValue,
  changedAirspace,
  changedSensors,
  impossibleEnergy,
  collapsedLink,
];

/** What is wrong with an observation itself, or with its change since an earlier one. */
export function findAnomaly(now: Observation, before: Observation | undefined): Suspicion | undefined {
  for (const detect of DETECTORS) {
    const anomaly = detect(now, before);
    if (anomaly) return { ...anomaly, confidence: 0.5 };
  }
  return undefined;
}
