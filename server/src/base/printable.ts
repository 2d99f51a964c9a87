/** Control characters, and the marks that reorder text. */
const UNSAFE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

const escapeCharacter = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Text from a file or a model, made unable to drive a terminal, or to start a line or a command of its own in a CI log. */
export const printable = (text: string): string => text.replace(UNSAFE, escapeCharacter).replaceAll("##[", "##\\u005b");

/** JSON that stays harmless when it is printed: `JSON.stringify` lets the upper control characters through. */
export const printableJson = (value: unknown, indent?: number): string =>
  JSON.stringify(value, null, indent).replace(/[\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]|##\[/g, printable);

/** What a CI runner takes for a command: `::` as the first text of a line, and `##[` or `##vso[` anywhere. */
const CI_COMMAND = /:(?=:)(?<=^[^\S\r\n]*:)|\[(?<=##(?:vso)?\[)/gm;

/** Whole lines of output, of which a CI runner obeys none. The escapes are JSON's, so JSON keeps its value. */
export const withoutCiCommands = (lines: string): string =>
  lines.includes("::") || lines.includes("##") ? lines.replace(CI_COMMAND, escapeCharacter) : lines;
