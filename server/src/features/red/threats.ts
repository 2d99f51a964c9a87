import type { RedEntry, RedThreat } from "./schema.generated";

export { format as redFormat } from "./schema.generated";
export type { RedEntry, RedThreat };

/** The points of the Radio Equipment Directive's Article 3(3) that concern security. */
export const ARTICLES = { d: "network protection", e: "personal data and privacy", f: "fraud" };

export type Article = keyof typeof ARTICLES;

export const THREATS_ASKED = 2;

export const threatsOf = (entry: RedEntry): RedThreat[] => entry["Expected Threats"] ?? [];

/** Reads "(d)", "D", "3.3d" and "Article 3(3)(d)" alike. A text that names several articles names none. */
export function articleOf(threat: RedThreat): Article | undefined {
  const named = new Set(threat["RED Article"]?.toLowerCase().match(/(?<!\p{L})[def](?!\p{L})/gu));
  return named.size === 1 ? ([...named][0] as Article) : undefined;
}
