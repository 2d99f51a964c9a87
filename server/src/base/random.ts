import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plusFromState } from "pure-rand/generator/xoroshiro128plus";
import { compareText } from "./collections";
import { sha256 } from "./hash";

/** The paper's. */
export const DEFAULT_SEED = 42;

export interface Random {
  /** Both ends included. */
  int: (low: number, high: number) => number;
  pick: <T>(items: readonly T[]) => T;
}

/** A generator whose whole state comes from a hash of `seed`, so that near seeds give unrelated numbers. */
export function seededRandom(...seed: (string | number)[]): Random {
  const digest = sha256(JSON.stringify(seed));
  const generator = xoroshiro128plusFromState(
    [0, 8, 16, 24].map((start) => Number.parseInt(digest.slice(start, start + 8), 16) | 0),
  );
  const int = (low: number, high: number) => uniformInt(generator, low, high);
  return { int, pick: <T>(items: readonly T[]) => items[int(0, items.length - 1)] as T };
}

/** `size` items chosen by `seed`, in their own order. The choice does not depend on that order. */
export function sample<T>(items: readonly T[], size: number, seed: number, keyOf: (item: T) => string): T[] {
  const ranked = items.map((item, index) => ({ index, rank: sha256(`${seed}:${keyOf(item)}`) }));
  const chosen = new Set(
    ranked
      .sort((a, b) => compareText(a.rank, b.rank))
      .slice(0, size)
      .map(({ index }) => index),
  );
  return items.filter((_, index) => chosen.has(index));
}
