/** The words of a name in any style, in lower case: `TimeUS`, `time_us` and `Time (us)` have the same. */
export const wordsOf = (name: string): string[] =>
  name
    .normalize("NFKC")
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .toLowerCase()
    .match(/[\p{L}\d]+|[%°]/gu) ?? [];
