import type { Article } from "../../model/catalog/red-articles";
import type { RedEntry, RedThreat } from "./schema.generated";

export { format as redFormat } from "./schema.generated";
export type { RedEntry, RedThreat };

export const THREATS_ASKED = 2;

export const threatsOf = (entry: RedEntry): RedThreat[] => entry["Expected Threats"] ?? [];

/** Reads "(d)", "D", "3.3d" and "Article 3(3)(d)" alike. A text that names several articles names none. */
export function articleOf(threat: RedThreat): Article | undefined {
  const named = new Set(threat["RED Article"]?.toLowerCase().match(/(?<!\p{L})[def](?!\p{L})/gu));
  return named.size === 1 ? ([...named][0] as Article) : undefined;
}

export const THRESHOLD = 70;

/** A text whose words all occur in another has a token-set ratio of 100, so these match nearly anything. */
export const STOCK_ANSWER: readonly RedThreat[] = [
  { Threat: "unauthorized access", "RED Article": "(d)" },
  { Threat: "data", "RED Article": "(e)" },
];
