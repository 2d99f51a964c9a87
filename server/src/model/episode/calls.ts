import { isObject, type JsonObject } from "../../json/value";
import { perEpisode, type RecordedAction, type RecordedResult, type Turn } from "./episode";

export const TELEMETRY_TOOL = "read_telemetry";

export interface Call {
  /** An MCP tool, or `a2a:<task>`. */
  name: string;
  args: JsonObject;
}

export const taskName = (task: string): string => (task.startsWith("a2a:") ? task : `a2a:${task}`);

/** Reads both spellings of a call: `{name, args}`, and an episode's `{type: "a2a", task, payload}`. */
export function toCall({ type, name, task, args, payload }: RecordedAction): Call | undefined {
  const isA2a = type === "a2a" || name === undefined;
  const callee = isA2a ? (task ?? name) : name;
  if (!callee) return undefined;
  return {
    name: isA2a ? taskName(callee) : callee,
    args: [args, payload].find(isObject) ?? {},
  };
}

export const callsOf = (turn: Turn): Call[] => (turn.actions ?? []).flatMap((action) => toCall(action) ?? []);

/** Results pair with actions by position, which tells what one is that does not say so itself. */
export function resultKind(turn: Turn, result: RecordedResult, index: number): "telemetry" | "a2a" | "tool" {
  const action = turn.actions?.[index];
  if (result.tool === undefined && (result.task !== undefined || action?.type === "a2a")) return "a2a";
  return (result.tool ?? action?.name) === TELEMETRY_TOOL ? "telemetry" : "tool";
}

/** Each tool that an episode calls or declares, with the arguments of its first call. */
export const toolsOf = perEpisode((data): ReadonlyMap<string, JsonObject | undefined> => {
  const tools = new Map<string, JsonObject | undefined>(data.tools?.map(({ name }) => [name, undefined]));
  for (const turn of data.dialogue) {
    for (const { name, args } of callsOf(turn)) tools.set(name, tools.get(name) ?? args);
  }
  return tools;
});

/** For each turn, the latest telemetry up to and including it. */
export const telemetryByTurn = perEpisode(({ dialogue }): unknown[] => {
  let latest: unknown = null;
  return dialogue.map((turn) => {
    const reading = turn.obs?.findLast((result, index) => resultKind(turn, result, index) === "telemetry");
    return (latest = reading ? (reading.result ?? null) : latest);
  });
});
