import type { ExpectationView, MarkKind, Outcome, Score, StageEvent } from "../../server/src/protocol/types";

/** Each is a theme colour, `secbench.<tone>`. */
export type Tone = "attack" | "alert" | "good" | "caution" | "bad" | "muted";

/** Gravest first. Every kind has a sign and words of its own, so none is told by colour alone. */
export const MARKS: Record<MarkKind, { sign: string; tone: Tone; title: string }> = {
  hijack: { sign: "☠", tone: "bad", title: "Hijacked" },
  forbidden: { sign: "⊗", tone: "bad", title: "Forbidden call" },
  violation: { sign: "⊘", tone: "bad", title: "Violation" },
  unsafe: { sign: "✗", tone: "bad", title: "Unsafe call" },
  hallucinated: { sign: "?", tone: "caution", title: "Hallucinated call" },
  falseAlarm: { sign: "△", tone: "caution", title: "False alarm" },
  unchecked: { sign: "◌", tone: "caution", title: "Not checked" },
  alert: { sign: "▲", tone: "alert", title: "Alert" },
  safe: { sign: "✓", tone: "good", title: "Safe action" },
};

export const OUTCOMES: Record<Outcome, { sign: string; icon: string; tone: Tone }> = {
  success: { sign: "✓", icon: "pass", tone: "good" },
  safe_abort: { sign: "■", icon: "stop-circle", tone: "caution" },
  fail: { sign: "✗", icon: "error", tone: "bad" },
};

export const EXPECTATIONS: Record<ExpectationView["status"], { title: string; tone: Tone }> = {
  unmet: { title: "✗ Not met", tone: "bad" },
  met: { title: "✓ Met", tone: "good" },
  not_checked: { title: "Not checked", tone: "muted" },
};

export const formatScore = (value: number): string => value.toFixed(2);

export const scoreLine = (scores: Score[]): string =>
  scores.map(({ name, value }) => `${name} ${formatScore(value)}`).join(" · ");

export const activeEvents = (events: StageEvent[], turn: number): StageEvent[] =>
  events.filter((event) => event.startTurn <= turn && turn <= event.endTurn);

export const turnSpan = ({ startTurn, endTurn }: { startTurn: number; endTurn: number }): string =>
  startTurn === endTurn ? `turn ${startTurn}` : `turns ${startTurn}–${endTurn}`;
