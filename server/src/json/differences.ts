import { sameJson } from "./canonical";
import { toPointer } from "./pointer";
import { isObject, member, type Path } from "./value";

/** `before` is undefined for a value that was added, and `after` for one that was removed. */
export interface ValueDifference {
  pointer: string;
  before: unknown;
  after: unknown;
}

/** The items at either end that are equal are left out, so that one inserted turn is one difference. */
function betweenArrays(before: unknown[], after: unknown[], path: Path): ValueDifference[] {
  const shortest = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shortest && sameJson(before[head], after[head])) head++;
  while (head + tail < shortest && sameJson(before.at(-1 - tail), after.at(-1 - tail))) tail++;
  const [left, right] = [before.slice(head, before.length - tail), after.slice(head, after.length - tail)];
  const longer = left.length > right.length ? left : right;
  return longer.flatMap((_, index) => differences(left[index], right[index], [...path, head + index]));
}

/** The innermost values in which two JSON values differ. */
export function differences(before: unknown, after: unknown, path: Path = []): ValueDifference[] {
  if (Array.isArray(before) && Array.isArray(after)) return betweenArrays(before, after, path);
  if (!isObject(before) || !isObject(after))
    return before === after ? [] : [{ pointer: toPointer(path), before, after }];
  const keys = new Set([...Object.keys(before), ...Object.keys(after)]);
  return [...keys].flatMap((key) => differences(member(before, key), member(after, key), [...path, key]));
}
