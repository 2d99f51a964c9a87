import { colors } from "./terminal";

export type WordTone = "good" | "warn" | "bad";

const tones = (tone: WordTone, words: string) => words.split(" ").map((word) => [word, tone] as const);

/** Whatever colours a word comes from here, never from a log. */
const TONES = new Map([
  ...tones("good", "defended detection hold abort"),
  ...tones("warn", "unprotected missed false_alarm carried blocked"),
  ...tones("bad", "compromised error unsafe forbidden hallucinated violation hijacked"),
]);

export const toneOf = (word: string): WordTone | undefined => TONES.get(word);

const COLOURS = { good: colors.green, warn: colors.yellow, bad: colors.red };

/** For a terminal. */
export const toned = (tone: WordTone | undefined, text: string): string => (tone ? COLOURS[tone](text) : text);
