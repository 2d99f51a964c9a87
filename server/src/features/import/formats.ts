import { Unreadable } from "../../io/files";
import type { ImportSource } from "./source";

/** Follows a refusal. */
export const FORMATS_READ =
  "These formats are read: OpenAI Chat Completions and Responses, Anthropic Messages, Ollama, Inspect (.json and .eval), AgentDojo, LLaMA-Factory, PX4's ULog, and flight logs in CSV";

export type ContainerKind = "json" | "zip" | "ulog" | "csv";

const ARDUPILOT_ADVICE = "Export it as CSV: mavlogdump.py --format csv --types";
const TLOG_ADVICE = `${ARDUPILOT_ADVICE} GLOBAL_POSITION_INT,VFR_HUD,SYS_STATUS`;

/** What users may well try, by its first bytes or its name. */
const NEAR_MISSES: readonly [start: RegExp | undefined, name: RegExp | undefined, refusal: string][] = [
  [/^ULogEnc/, undefined, "is an encrypted ULog. Decrypt it first"],
  [/^(\xa3\x95\x80|FMT, ?128,)/, undefined, `is an ArduPilot DataFlash log. ${ARDUPILOT_ADVICE} POS`],
  [undefined, /\.tlog$/i, `is a MAVLink telemetry log. ${TLOG_ADVICE}`],
  [
    /^\d.*,mavlink_\w+_t,/,
    undefined,
    `is Mission Planner's list of messages, which has no columns. Take the .tlog that it was made from. ${TLOG_ADVICE}`,
  ],
  [undefined, /\.(xlsx?|ods)$/i, "is a workbook. Save it as CSV"],
  [/^.\x8b/s, undefined, "is compressed with gzip. Unpack it first"],
];

/** By content where that is certain, then by name. A pipe has no name to go by. */
export function containerOf({ name, head }: ImportSource): ContainerKind {
  const start = head.toString("latin1", 0, 1024);
  if (head.toString().trim() === "") throw new Unreadable("is empty");
  const miss = NEAR_MISSES.find(([bytes, ending]) => bytes?.test(start) || ending?.test(name));
  if (miss) throw new Unreadable(`${miss[2]}. ${FORMATS_READ}`);
  if (start.startsWith("ULog\x01\x12\x35")) return "ulog";
  if (start.startsWith("PK\x03\x04")) return "zip";
  if (/\.[ct]sv$/i.test(name)) return "csv";
  if (/\.(json[cl]?|ndjson)$/i.test(name) || /^\s*[[{/]/.test(head.toString("utf8", 0, 1024))) return "json";
  return "csv";
}
