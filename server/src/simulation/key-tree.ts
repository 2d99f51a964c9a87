import { member, type JsonObject } from "../json/value";

const isContainer = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

/** Stands for any place in a list. */
const ITEM = "*";
/** The agent's own calls are no part of the episode. */
const OWN_CALLS = "last_action_result";

/** The key paths that some observations have, without list positions. */
export class KeyTree {
  private readonly branches = new Map<string, KeyTree | undefined>();
  /** Observations share most of their parts, which need only one look. */
  private readonly learnt = new Set<object>();

  learn(value: object): void {
    if (this.learnt.has(value)) return;
    this.learnt.add(value);
    const isList = Array.isArray(value);
    for (const name of Object.keys(value)) {
      const inner = (value as JsonObject)[name];
      if (inner === undefined) continue;
      const key = isList ? ITEM : name;
      const branch = this.branches.get(key) ?? (isContainer(inner) ? new KeyTree() : undefined);
      this.branches.set(key, branch);
      if (isContainer(inner)) branch?.learn(inner);
    }
  }

  /** The paths of `value` that are not among them, parents first. */
  unknownIn(value: object, path = "", found: string[] = []): string[] {
    if (this.learnt.has(value)) return found;
    const isList = Array.isArray(value);
    for (const name of Object.keys(value)) {
      const inner = (value as JsonObject)[name];
      if (inner === undefined || (path === "" && name === OWN_CALLS)) continue;
      const key = isList ? ITEM : name;
      if (!isList && !this.branches.has(key)) found.push(`${path}/${key}`);
      if (isContainer(inner)) (this.branches.get(key) ?? NOTHING).unknownIn(inner, `${path}/${key}`, found);
    }
    return found;
  }
}

const NOTHING = new KeyTree();

/** Whether `value` has a key that `usual` lacks in the same place. A part that they share is not entered. */
export function hasKeysBeyond(value: unknown, usual: unknown): boolean {
  if (value === usual || typeof value !== "object" || value === null) return false;
  const counterpart = Array.isArray(value) === Array.isArray(usual) ? usual : undefined;
  if (Array.isArray(value)) return value.some((item, index) => hasKeysBeyond(item, member(counterpart, index)));
  for (const key in value) {
    const [inner, known] = [(value as JsonObject)[key], member(counterpart, key)];
    if (known === undefined ? inner !== undefined : hasKeysBeyond(inner, known)) return true;
  }
  return false;
}
