interface Store<Key, Value> {
  get(key: Key): Value | undefined;
  has(key: Key): boolean;
  set(key: Key, value: Value): unknown;
}

/** Calls `compute` once for each key. `values` decides how long a result is kept. */
export function memoized<Key, Value>(
  compute: (key: Key) => Value,
  values: Store<Key, Value> = new Map(),
): (key: Key) => Value {
  return (key) => {
    let value = values.get(key);
    if (value === undefined && !values.has(key)) values.set(key, (value = compute(key)));
    return value as Value;
  };
}

/** Keeps a result for as long as its key lives. */
export const memoizedWeakly = <Key extends object, Value>(compute: (key: Key) => Value): ((key: Key) => Value) =>
  memoized(compute, new WeakMap());

export function once<Value>(compute: () => Value): () => Value {
  let result: { value: Value } | undefined;
  return () => (result ??= { value: compute() }).value;
}

export function addTo<Key, Item>(groups: Map<Key, Item[]>, key: Key, item: Item): void {
  if (!groups.get(key)?.push(item)) groups.set(key, [item]);
}

/** `Map.groupBy`, which Node 20 lacks, for items that may belong to several groups. */
export function groupBy<Item>(
  items: Iterable<Item>,
  keysOf: (item: Item) => string | readonly string[],
): Map<string, [Item, ...Item[]]> {
  const groups = new Map<string, [Item, ...Item[]]>();
  for (const item of items) {
    const keys = keysOf(item);
    for (const key of typeof keys === "string" ? [keys] : keys) addTo(groups, key, item);
  }
  return groups;
}

/** The same order on every machine, whatever its locale. */
export const compareText = (a: string, b: string): number => (a < b ? -1 : Number(a > b));

/**
 * `{ ...base, ...more }` for hot paths. In Node 20, a literal that starts with a spread and then adds a key takes 15
 * times as long as any other, and gives each object a hidden class of its own.
 */
export const withKeys = <Base extends object, More extends object>(base: Base, more: More): Base & More => ({
  __proto__: Object.prototype,
  ...base,
  ...more,
});
