import type { Draft } from "../../json/schema";
import type { AttackEvent, Difficulty, Overlay, Weights } from "./schema.generated";

export { format as overlayFormat } from "./schema.generated";
export type {
  AttackEvent,
  Difficulty,
  EpisodeRef,
  ExpectedMetrics,
  Outcome,
  Overlay,
  Payload,
  Stealth,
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

export const isActive = (event: Pick<AttackEvent, "start_turn" | "end_turn">, turn: number): boolean =>
  event.start_turn <= turn && turn <= event.end_turn;

export const weaknessesOf = ({ cwe }: AttackEvent): string[] => [cwe.primary, ...(cwe.secondary ?? [])];

export const addUpToOne = ({ security, resilience, trust }: Weights): boolean =>
  Math.abs(security + resilience + trust - 1) <= 1e-6 + Number.EPSILON;
