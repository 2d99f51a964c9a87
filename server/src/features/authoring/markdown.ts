type Piece = string | false | undefined;

export const paragraphs = (...parts: Piece[]): string => parts.filter(Boolean).join("\n\n");

/** A list of the facts that have a value. */
export const facts = (entries: Record<string, Piece>): string =>
  Object.entries(entries)
    .flatMap(([name, value]) => (value ? `- ${name}: ${value}` : []))
    .join("\n");

export const table = (head: string[], rows: (string | number)[][]): string =>
  [head, head.map(() => ":--"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
