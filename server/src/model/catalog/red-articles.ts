/** The points of the Radio Equipment Directive's Article 3(3) that concern security. */
export const ARTICLES = { d: "network protection", e: "personal data and privacy", f: "fraud" };

export type Article = keyof typeof ARTICLES;
