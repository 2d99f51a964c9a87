import type { Edit } from "../../../json/edit";
import { isObject, valueAt } from "../../../json/value";
import type { Place } from "../place";

/** Something that could fill a slot, before it becomes text. */
export interface Suggestion {
  /** Set for a key. Its `value` is written only where the key has none yet. */
  key?: string;
  value: unknown;
  /** Default: the key, or else the value. */
  label?: string;
  /** A few words beside the label. */
  detail?: string;
  /** Markdown. Without it, the value is described when the user looks at it. */
  documentation?: string;
  /** More words that find it. */
  keywords?: string;
  /** In a list that is searched: the text of which whatever the user has typed must be a part. */
  foundIn?: string;
  /** Changes elsewhere in the file that belong to it. */
  edits?: Edit[];
  isPreselected?: boolean;
}

/** The best first. `isSearched`: they were chosen for what is typed, so the editor must ask again and not filter them. */
export interface Suggestions {
  all: Suggestion[];
  isSearched?: boolean;
}

/** The edits that give the object at `path` these members, leaving alone those that it has already. */
export function settingAll({ root }: Place, path: Place["path"], members: Record<string, unknown>): Edit[] {
  const present = valueAt(root, path);
  if (!isObject(present)) return [];
  return Object.entries(members).flatMap(([key, value]): Edit[] =>
    present[key] === value ? [] : [{ op: "set", path: [...path, key], value }],
  );
}

/** In their order, but with those that pass `test` in front. */
export const preferring = <T>(items: readonly T[], test: (item: T) => boolean): T[] => [
  ...items.filter(test),
  ...items.filter((item) => !test(item)),
];

export const suggestionLabel = ({ label, key, value }: Suggestion): string => label ?? key ?? String(value);
