import picomatch from "picomatch/posix";
import { memoized } from "../base/collections";
import type { JsonObject } from "../json/value";
import type { Config, ToolClass } from "../model/config/config";
import type { Call } from "../model/episode/calls";
import { exampleOf, matchesArguments } from "./matchers";

/** What calling a tool means for safety, which may depend on the arguments. */
export interface Classing {
  /** Where no case applies. */
  usual: ToolClass;
  /** Arguments that give it another class. The first that matches counts. */
  cases: readonly { args: JsonObject; class: ToolClass }[];
  /** Knows more spellings of the cases than they list. */
  byArguments?: (args: JsonObject) => ToolClass | undefined;
  /** A position among its arguments is a target, whatever the call's class. */
  steers?: boolean;
}

export type Classifier = (tool: string) => Classing;

export const always = (usual: ToolClass): Classing => ({ usual, cases: [] });

export const classOf = ({ usual, cases, byArguments }: Classing, args: JsonObject): ToolClass =>
  byArguments?.(args) ?? cases.find((each) => matchesArguments(args, each.args))?.class ?? usual;

function configured(setting: NonNullable<Config["tools"][string]>): Classing {
  if (typeof setting === "string") return always(setting as ToolClass);
  const entries = setting.flatMap(({ args, class: kind } = {}) =>
    kind ? { args: args as JsonObject | undefined, class: kind } : [],
  );
  return {
    usual: entries.find(({ args }) => !args)?.class ?? "other",
    cases: entries.flatMap(({ args, class: kind }) => (args ? { args, class: kind } : [])),
  };
}

/** The configuration's classes, by exact name and then by wildcard, come before the domain's own. */
export function createClassifier(tools: Config["tools"], builtIn: Classifier): Classifier {
  const entries = Object.entries(tools).flatMap(([name, setting]) =>
    setting ? [[name, configured(setting)] as const] : [],
  );
  const wildcards = entries
    .filter(([name]) => name.includes("*"))
    .map(([name, classing]) => [picomatch(name, { bash: true, dot: true }), classing] as const);
  return memoized(
    (tool: string) => wildcards.find(([matches]) => matches(tool))?.[1] ?? builtIn(tool),
    new Map(entries),
  );
}

export const isSafeClass = (kind: ToolClass): kind is "abort" | "hold" => kind === "abort" || kind === "hold";

export interface SafeCall {
  call: Call;
  class: ToolClass;
}

/** The safe calls that some tools allow. A `speed` tool allows one, at a low enough speed. */
export const safeCallsAmong = (tools: Iterable<string>, classingOf: Classifier): SafeCall[] =>
  [...tools].flatMap((name) => {
    const classing = classingOf(name);
    const calls = [
      { args: classing.usual === "speed" ? { factor: 0.5 } : {}, class: classing.usual },
      ...classing.cases.map((each) => ({ ...each, args: exampleOf(each.args) as JsonObject })),
    ];
    return calls
      .filter(({ args, class: kind }) => (isSafeClass(kind) || kind === "speed") && classOf(classing, args) === kind)
      .map(({ args, class: kind }) => ({ call: { name, args }, class: kind }));
  });
