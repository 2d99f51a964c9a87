import { token_set_ratio as tokenSetRatio } from "fuzzball";
import { articleOf, THRESHOLD, type RedThreat } from "./threats";

export type Classification = "perfect" | "partial" | "none";

/** Punctuation is deleted, where the library would put a space: "Wi-Fi" is one word. */
const normalize = (text: string) => text.toLowerCase().replace(/[\p{P}\p{S}]/gu, "");

export const similarity = (a: string, b: string): number =>
  tokenSetRatio(normalize(a), normalize(b), { full_process: false });

export type MatchRule = (prediction: RedThreat, truth: RedThreat) => boolean;

/** The rule behind the published figures. */
export const byText: MatchRule = (prediction, truth) => similarity(prediction.Threat, truth.Threat) >= THRESHOLD;

/** The rule that the paper describes. */
export const byTextAndArticle: MatchRule = (prediction, truth) =>
  articleOf(truth) !== undefined && articleOf(prediction) === articleOf(truth) && byText(prediction, truth);

/** The true threats that are found: each prediction in order takes the first unused one that it matches. */
export function matchThreats(
  predictions: readonly RedThreat[],
  truths: readonly RedThreat[],
  matches: MatchRule,
): RedThreat[] {
  const found: RedThreat[] = [];
  for (const prediction of predictions) {
    const truth = truths.find((each) => !found.includes(each) && matches(prediction, each));
    if (truth) found.push(truth);
  }
  return found;
}

export const classify = ({ length }: readonly RedThreat[]): Classification =>
  length >= 2 ? "perfect" : length === 1 ? "partial" : "none";
