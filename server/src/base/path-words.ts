const IN_WORDS = new Map([
  [".", "the current folder"],
  ["..", "the folder above"],
]);

/** Paths as the user gave them, for a sentence, whose full stop would change what a path of dots means. */
export const describePaths = (paths: readonly string[]): string =>
  paths.map((path) => IN_WORDS.get(path) ?? path).join(", ");
