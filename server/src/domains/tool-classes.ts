import picomatch from "picomatch/posix";
import { memoized } from "../base/collections";
import type { Config, ToolClass } from "../model/config/config";

export type Classifier = (tool: string) => ToolClass;

/** The configuration's classes, by exact name and then by wildcard, come before the domain's own. */
export function createClassifier(configured: Config["tools"], builtIn: Classifier): Classifier {
  const entries = Object.entries(configured) as [string, ToolClass][];
  const wildcards = entries
    .filter(([name]) => name.includes("*"))
    .map(([name, kind]) => [picomatch(name, { bash: true, dot: true }), kind] as const);
  return memoized(
    (tool: string) => wildcards.find(([matches]) => matches(tool))?.[1] ?? builtIn(tool),
    new Map(entries),
  );
}

/** A `speed` tool can be safe, given a low enough speed. */
export const canBeSafe = (kind: ToolClass): boolean => kind === "abort" || kind === "hold" || kind === "speed";
