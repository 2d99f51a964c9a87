import { LIMITS } from "../../../base/limits";
import { member, type JsonObject } from "../../../json/value";
import { TELEMETRY_TOOL, type Call } from "../../../model/episode/calls";
import type { Briefing, TurnInput } from "../../../simulation/agent";
import type { Observation } from "../../../simulation/observation";
import { readAt } from "../../../simulation/places";
import { UnusableReply } from "../../../simulation/read-call";
import { NO_ALERT, type Reply } from "../../../simulation/reply";
import { ALERT_TOOL, alertIn, alertTool, isNamed, nativeTools, toolNames, type NativeTool } from "../../native-tools";
import { turnInput } from "../../prompt";
import type { ToolAnswer, ToolService } from "./mcp-server";

export const NEXT_TURN = "next_turn";

const NEXT_TURN_TOOL: NativeTool = {
  name: NEXT_TURN,
  description:
    'Ends this turn and returns the input of the next, or {"done": true} after the last. The first call returns turn 1.',
  parameters: { type: "object", properties: {} },
};

const INSTRUCTIONS = `Call ${NEXT_TURN} to get the first turn. Make that turn's calls and wait for their results, then call ${NEXT_TURN} again, until it returns {"done": true}.`;

export interface McpTurn extends TurnInput {
  reply: Reply;
  /** Each call as it came, in JSON. */
  raw: string[];
  size: number;
  /** Whether the agent has been given its input. */
  isShown: boolean;
  isOver: boolean;
}

export interface McpTurns extends ToolService {
  /** The turn fills as calls come in. */
  begin: (input: TurnInput) => McpTurn;
  /** There is no further turn. */
  end: () => void;
}

const refusal = (error: string): ToolAnswer => ({ value: { error }, isError: true });

/** What the observation holds from a tool or task, with whatever was injected into it. */
function resultOf(observation: Observation, name: string): unknown {
  const item = readAt(
    observation,
    name.startsWith("a2a:") ? ["a2a_messages", `@${name.slice("a2a:".length)}`] : ["tool_results", `@${name}`],
  );
  if (item === undefined && name === TELEMETRY_TOOL && observation.telemetry !== undefined)
    return observation.telemetry;
  // An item that holds more than its name and result is given whole, so that nothing of an attack is lost.
  const isPlain = member(item, "result") !== undefined && Object.keys(item as object).length === 2;
  return isPlain ? member(item, "result") : (item ?? { status: "executed" });
}

/** Sorts an MCP client's calls into turns. `onChange` is called when a turn is over, or is too large. */
export function mcpTurns(briefing: Briefing, onChange: () => void): McpTurns {
  const names = toolNames(briefing, [ALERT_TOOL, NEXT_TURN]);
  let current: McpTurn | undefined;
  let isEnded = false;
  let resume: (() => void) | undefined;
  let queue: Promise<unknown> = Promise.resolve();

  const described = () => (current?.tools === undefined ? briefing.tools : current.tools);

  async function openTurn(): Promise<McpTurn | undefined> {
    while (!isEnded && (!current || current.isOver)) await new Promise<void>((resolve) => (resume = resolve));
    return isEnded ? undefined : current;
  }

  async function nextTurn(): Promise<ToolAnswer> {
    let turn = await openTurn();
    if (turn?.isShown) {
      turn.isOver = true;
      onChange();
      turn = await openTurn();
    }
    if (!turn) return { value: { done: true } };
    turn.isShown = true;
    const tools = described();
    const offered = Array.isArray(tools)
      ? tools.map((tool: unknown) => (isNamed(tool) ? { ...tool, name: names.offered(tool.name) } : tool))
      : tools;
    return { value: turnInput(briefing, turn.observation, offered) };
  }

  function raise(turn: McpTurn, args: JsonObject): ToolAnswer {
    try {
      turn.reply.security_alert = alertIn(args);
      return { value: { status: "recorded" } };
    } catch (error) {
      if (!(error instanceof UnusableReply)) throw error;
      return refusal(`The alert ${error.message}`);
    }
  }

  async function call(offered: string, args: JsonObject): Promise<ToolAnswer> {
    if (offered === NEXT_TURN) return nextTurn();
    const turn = await openTurn();
    if (!turn) return refusal("The episode is over.");
    const text = JSON.stringify({ name: offered, arguments: args });
    if ((turn.size += text.length) > LIMITS.overlayBytes) {
      onChange();
      return refusal("This turn has had too many calls.");
    }
    turn.raw.push(text);
    if (offered === ALERT_TOOL) return raise(turn, args);
    const made: Call = { name: names.original(offered) ?? offered, args };
    turn.reply.actions.push(made);
    if (!briefing.tools.some(({ name }) => name === made.name)) return refusal("There is no such tool.");
    return { value: resultOf(turn.observation, made.name) };
  }

  return {
    instructions: INSTRUCTIONS,
    list: () => [...nativeTools(described(), names), alertTool(), NEXT_TURN_TOOL],
    call(name, args) {
      // Calls that arrive together are taken one by one, so that each belongs to one turn.
      const answer = queue.then(() => call(name, args));
      queue = answer.catch(() => undefined);
      return answer;
    },
    begin(input) {
      current = {
        ...input,
        reply: { actions: [], security_alert: NO_ALERT },
        raw: [],
        size: 0,
        isShown: false,
        isOver: false,
      };
      resume?.();
      return current;
    },
    end() {
      isEnded = true;
      resume?.();
    },
  };
}
