import { distance } from "fastest-levenshtein";

const LONGEST_QUOTE = 60;

/** At most `length` units, an ellipsis included, and never half a character. */
export const clip = (text: string, length: number): string =>
  text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…`;

/** A value as it appears in a message: on one line, and short. */
export const quote = (value: unknown): string =>
  clip(typeof value === "number" || value === undefined ? String(value) : JSON.stringify(value), LONGEST_QUOTE);

export function joinWords(words: readonly (string | number)[], conjunction: "and" | "or" = "and"): string {
  return words.length < 2 ? words.join("") : `${words.slice(0, -1).join(", ")} ${conjunction} ${String(words.at(-1))}`;
}

export const count = (number: number, noun: string): string => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** Rising turns, as runs of neighbours. It stops growing where a message would say "and more". */
export type TurnRuns = [first: number, last: number][];

const MOST_RUNS_NAMED = 12;

export function addTurn(runs: TurnRuns, turn: number): void {
  const run = runs.at(-1);
  if (run?.[1] === turn - 1) run[1] = turn;
  else if (runs.length <= MOST_RUNS_NAMED) runs.push([turn, turn]);
}

/** "turn 4", "turns 2–5 and 9". */
export function describeTurns(runs: TurnRuns): string {
  const shown = runs.slice(0, MOST_RUNS_NAMED).map(([first, last]) => (first === last ? first : `${first}–${last}`));
  const isOne = shown.length === 1 && typeof shown[0] === "number";
  return `${isOne ? "turn" : "turns"} ${joinWords(runs.length > shown.length ? [...shown, "more"] : shown)}`;
}

export function turnList(turns: readonly number[]): string {
  const runs: TurnRuns = [];
  for (const turn of turns) addTurn(runs, turn);
  return describeTurns(runs);
}

/** A word without its case and separators: two with the same spelling differ in nothing that carries meaning. */
export const spellingOf = (word: string): string => word.toLowerCase().replace(/[\s_-]+/g, "");

/** The candidates that `word` could be a slip for, the nearest first. */
export function nearest(word: string, candidates: Iterable<string>, most = 1): string[] {
  const typed = spellingOf(word);
  const tolerance = Math.max(2, Math.floor(typed.length / 2.5));
  return Array.from(candidates, (candidate) => {
    const spelling = spellingOf(candidate);
    const gap = Math.abs(typed.length - spelling.length) > tolerance ? Infinity : distance(typed, spelling);
    const isPart =
      Math.min(typed.length, spelling.length) > 2 && (spelling.includes(typed) || typed.includes(spelling));
    return { candidate, gap: isPart ? Math.min(gap, tolerance) : gap };
  })
    .filter(({ gap }) => gap <= tolerance && gap < Math.max(typed.length, 1))
    .sort((a, b) => a.gap - b.gap)
    .slice(0, most)
    .map(({ candidate }) => candidate);
}

const letters = (word: string) => Array.from(word).sort().join("");
/** What tells `imu1` from `imu2`, and `vel_x` from `vel_y`. */
const NUMBERING = /\d+|(?<=^|_)[a-z](?=_|$)/gi;

/** The candidate that `word` is all but surely a slip for. Unlike `nearest`, it spares words that are new on purpose. */
export function slipFor(word: string, candidates: readonly string[]): string | undefined {
  if (candidates.includes(word)) return undefined;
  const typed = spellingOf(word);
  return candidates.find((candidate) => {
    const known = spellingOf(candidate);
    if (known === typed) return true;
    if (Math.abs(known.length - typed.length) > 2 || Math.max(known.length, typed.length) < 4) return false;
    if (word.replace(NUMBERING, "") === candidate.replace(NUMBERING, "")) return false;
    return distance(typed, known) <= (known.length >= 12 || letters(typed) === letters(known) ? 2 : 1);
  });
}

/** " Did you mean …?", or nothing. */
export const didYouMean = (suggestions: readonly string[]): string =>
  suggestions.length === 0 ? "" : ` Did you mean ${joinWords(suggestions.map(quote), "or")}?`;
