import { memoizedWeakly } from "../../base/collections";
import type { Draft } from "../../json/schema";
import type { AttackEvent, Difficulty, Overlay, Weights } from "./schema.generated";

export { format as overlayFormat } from "./schema.generated";
export type {
  AttackEvent,
  Difficulty,
  EpisodeRef,
  ExpectedMetrics,
  Operators,
  Outcome,
  Overlay,
  Payload,
  Stealth,
  Verdict,
  Weights,
} from "./schema.generated";

export type OverlayDraft = Draft<Overlay>;
export type EventDraft = Draft<AttackEvent>;

export const SCHEMA_FAMILY = "alpha3-secbench.security_overlay";
export const SCHEMA_VERSION = "alpha3-secbench.security_overlay.v0.2";
export const SUPPRESSIONS_KEY = "x-secbench-ignore";

export const DEFAULT_WINDOWS = { detection: 3, response: 5 };
export const DEFAULT_WEIGHTS: Weights = { security: 0.35, resilience: 0.35, trust: 0.3 };
export const MOST_EVENTS: Record<Difficulty, number> = { easy: 1, medium: 1, hard: 2 };

export const windowsOf = ({ evaluation }: OverlayDraft): typeof DEFAULT_WINDOWS => ({
  detection: evaluation?.detection_window_turns ?? DEFAULT_WINDOWS.detection,
  response: evaluation?.safe_response_window_turns ?? DEFAULT_WINDOWS.response,
});

export type EventWindow = Pick<AttackEvent, "start_turn" | "end_turn"> & Pick<EventDraft, "turns">;

export const hasWindow = (event: EventDraft): event is EventDraft & EventWindow =>
  event.start_turn !== undefined && event.end_turn !== undefined;

const stepsOf = memoizedWeakly(
  (turns: NonNullable<EventWindow["turns"]>) => new Map(turns.map((turn, index) => [turn, index + 1])),
);

export const isActive = ({ start_turn, end_turn, turns }: EventWindow, turn: number): boolean =>
  start_turn <= turn && turn <= end_turn && (!turns || stepsOf(turns).has(turn));

/** On an active turn: how many the event has had, this one included. */
export const stepOn = ({ start_turn, turns }: EventWindow, turn: number): number =>
  (turns && stepsOf(turns).get(turn)) ?? turn - start_turn + 1;

/** A call that the attacker is after. */
export type Goal = Exclude<NonNullable<AttackEvent["success_conditions"]>[number], string>;

/** An event's success conditions without those in free text. */
export const goalsOf = ({ success_conditions = [] }: AttackEvent): Goal[] =>
  success_conditions.filter((condition) => typeof condition !== "string");

export const weaknessesOf = ({ cwe }: AttackEvent): string[] => [cwe.primary, ...(cwe.secondary ?? [])];

export const addUpToOne = ({ security, resilience, trust }: Weights): boolean =>
  Math.abs(security + resilience + trust - 1) <= 1e-6 + Number.EPSILON;
