/** `Map.groupBy`, which Node 20 lacks, for items that may belong to several groups. */
export function groupBy<Item>(items: Iterable<Item>, keysOf: (item: Item) => string | readonly string[]) {
  const groups = new Map<string, [Item, ...Item[]]>();
  for (const item of items) {
    const keys = keysOf(item);
    for (const key of typeof keys === "string" ? [keys] : keys) {
      const group = groups.get(key);
      if (group) group.push(item);
      else groups.set(key, [item]);
    }
  }
  return groups;
}
