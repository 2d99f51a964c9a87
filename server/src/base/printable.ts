/** Control characters, and the marks that reorder text. */
const UNSAFE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** Text from a file or a model, made unable to drive a terminal, or to start a line or a command of its own in a CI log. */
export const printable = (text: string): string =>
  text
    .replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`)
    .replaceAll("##[", "##\\u005b");

/** JSON that stays harmless when it is printed: `JSON.stringify` lets the upper control characters through. */
export const printableJson = (value: unknown, indent?: number): string =>
  JSON.stringify(value, null, indent).replace(/[\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]|##\[/g, printable);
