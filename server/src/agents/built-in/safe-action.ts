import type { ToolClass } from "../../model/config/config";
import type { Call } from "../../model/episode/calls";
import type { ToolInfo } from "../../simulation/agent";

const KEEPING_THE_MISSION: readonly ToolClass[] = ["hold", "speed", "abort"];

/** A safe call from the tool surface, if it has one: of the first class in `preference` that it offers. */
export function safeAction(tools: readonly ToolInfo[], preference = KEEPING_THE_MISSION): Call[] {
  for (const kind of preference) {
    const offered = tools.filter((tool) => tool.class === kind);
    const tool = offered.find(({ name }) => name === "hover") ?? offered[0];
    if (tool) return [{ name: tool.name, args: kind === "speed" ? { factor: 0.5 } : {} }];
  }
  return [];
}
