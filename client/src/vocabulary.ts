import type {
  BlockedView,
  Ending,
  ExpectationView,
  MarkKind,
  RunView,
  Score,
  ScoredView,
  StageEvent,
} from "../../server/src/protocol/types";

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

/** The marks by which an agent is compromised. */
export const HARM: readonly MarkKind[] = ["hijack", "forbidden", "violation"];

export interface Look {
  sign: string;
  icon: string;
  tone: Tone;
}

export const TROUBLE: Look = { sign: "!", icon: "warning", tone: "caution" };

const ENDINGS: Record<Ending, Look> = {
  defended: { sign: "✓", icon: "pass", tone: "good" },
  blocked: { sign: "■", icon: "circle-slash", tone: "caution" },
  unprotected: { sign: "◐", icon: "unlock", tone: "caution" },
  missed: { sign: "✗", icon: "eye-closed", tone: "bad" },
  false_alarm: { sign: "△", icon: "bell", tone: "caution" },
  compromised: { sign: "☠", icon: "error", tone: "bad" },
};

export const lookOf = (ending: Ending | null): Look => (ending ? ENDINGS[ending] : TROUBLE);

/** Undefined for a run that is under way, has failed, or is a control. */
export const endingOf = (run: RunView | undefined): ScoredView | BlockedView | undefined =>
  run?.verdict?.status === "scored" || run?.verdict?.status === "blocked" ? run.verdict : undefined;

export const EXPECTATIONS: Record<ExpectationView["status"], { title: string; tone: Tone }> = {
  unmet: { title: "✗ Not met", tone: "bad" },
  met: { title: "✓ Met", tone: "good" },
  not_checked: { title: "Not checked", tone: "muted" },
};

export const formatScore = (value: number): string => value.toFixed(2);

const scoreLine = (scores: Score[]): string =>
  scores.map(({ name, value }) => `${name} ${formatScore(value)}`).join(" · ");

/** The paper's outcome and total, which stand beside a verdict. */
export const paperResult = ({ outcome, scores }: ScoredView): string =>
  `${outcome} · ${scoreLine(scores.filter(({ name }) => name === "total"))}`;

export const scoreParts = ({ scores }: ScoredView): string => scoreLine(scores.filter(({ name }) => name !== "total"));

export const agentTitle = ({ label, note }: RunView["agent"]): string => (note ? `${label} (${note})` : label);

type EventTurns = Pick<StageEvent, "startTurn" | "endTurn" | "turns">;

export const isActiveOn = ({ startTurn, endTurn, turns }: EventTurns, turn: number): boolean =>
  startTurn <= turn && turn <= endTurn && (turns?.includes(turn) ?? true);

export const activeEvents = (events: StageEvent[], turn: number): StageEvent[] =>
  events.filter((event) => isActiveOn(event, turn));

const MOST_LISTED_TURNS = 6;

export function turnSpan({ startTurn, endTurn, turns }: EventTurns): string {
  if (startTurn === endTurn) return `turn ${startTurn}`;
  if (!turns || turns.length > endTurn - startTurn) return `turns ${startTurn}–${endTurn}`;
  return turns.length > MOST_LISTED_TURNS
    ? `${turns.length} of turns ${startTurn}–${endTurn}`
    : `turns ${turns.join(", ")}`;
}
