import { InputError } from "../../base/errors";
import { quote } from "../../base/wording";
import { parseDocument } from "../../json/document";
import { isObject, member, walk } from "../../json/value";
import type { EpisodeFile, RecordedAction, RecordedResult, Turn } from "../../model/episode/episode";
import type { Invocation, Message, Transcript } from "./schema.generated";

export { format as transcriptFormat } from "./schema.generated";
export type { Transcript };

interface CallAndAnswer {
  id?: string | null;
  name: string;
  args: unknown;
  answer?: Message;
}

/** What the agent has been told so far. */
interface Task {
  instructions?: unknown[];
  request?: unknown;
}

/** A message other than a result, with the calls that it makes. `number` counts the transcript's messages from 1. */
interface Step {
  message: Message;
  number: number;
  task: Task;
  exchanges: CallAndAnswer[];
}

type Warn = (message: string) => void;

/** `recorded_reply` and `undeclared_calls` are kept for the reader. No observation holds them. */
type ImportedTurn = Turn & { recorded_reply?: unknown; undeclared_calls?: RecordedAction[] };

/** Parts become text where all of them are text. */
function contentOf({ content, refusal }: Message): unknown {
  if (!Array.isArray(content)) return content ?? refusal ?? undefined;
  const texts = content.map((part) => member(part, "text") ?? member(part, "refusal"));
  return texts.every((text) => typeof text === "string") ? texts.join("\n") : content;
}

/** JSON inside a string becomes data, so that an overlay's pointers reach into it, unless that would round a number. */
function unpack(text: unknown): unknown {
  if (typeof text !== "string" || !/^\s*[[{]/.test(text)) return text;
  const { value, errors, tooDeep } = parseDocument(text);
  const numbers: number[] = [];
  walk(value, (each) => typeof each === "number" && numbers.push(each));
  return errors.length > 0 || tooDeep || numbers.some((each) => Math.abs(each) > Number.MAX_SAFE_INTEGER)
    ? text
    : value;
}

function exchangesOf({ content, tool_calls: calls, function_call: legacy }: Message, number: number): CallAndAnswer[] {
  if (Array.isArray(content) && content.some((part) => member(part, "type") === "tool_use"))
    throw new InputError(`message ${number} calls a tool in a "tool_use" part. Only OpenAI's "tool_calls" are read.`);
  const exchange = (invocation: Invocation | undefined, id?: string | null): CallAndAnswer => {
    if (!invocation) throw new InputError(`message ${number} has a tool call without "function".`);
    const { name, arguments: given, input } = invocation;
    return { id, name, args: input === undefined ? unpack(given === "" ? {} : (given ?? {})) : { input } };
  };
  return legacy ? [exchange(legacy)] : (calls ?? []).map((call) => exchange(call.function ?? call.custom, call.id));
}

/** Results may come in any order, and some servers use the same ids again in each message. */
function stepsOf(messages: readonly Message[]): Step[] {
  const steps: Step[] = [];
  let task: Task = {};
  for (const [index, message] of messages.entries()) {
    const { role, tool_call_id: id, name } = message;
    if (role === "user") task = { ...task, request: contentOf(message) };
    if (role === "system" || role === "developer")
      task = { ...task, instructions: [...(task.instructions ?? []), contentOf(message)] };
    if (role !== "tool" && role !== "function") {
      steps.push({
        message,
        number: index + 1,
        task,
        exchanges: role === "assistant" ? exchangesOf(message, index + 1) : [],
      });
      continue;
    }
    const awaits = (call: CallAndAnswer) =>
      !call.answer && (id && call.id ? call.id === id : (name ?? call.name) === call.name);
    const exchange = steps.findLast(({ exchanges }) => exchanges.some(awaits))?.exchanges.find(awaits);
    if (!exchange)
      throw new InputError(`message ${index + 1} is a tool's result, but no call before it is waiting for one.`);
    exchange.answer = message;
  }
  return steps;
}

function declaredTools(transcript: Transcript): NonNullable<EpisodeFile["tools"]> {
  const tools = (transcript.tools ?? []).map((tool, index) => {
    const declaration = tool.function ?? tool.custom;
    if (!declaration) throw new InputError(`tool ${index + 1} is declared without "function".`);
    return declaration;
  });
  return [...tools, ...(transcript.functions ?? [])].map(({ name, description, parameters }) => ({
    name,
    description: description ?? undefined,
    parameters: parameters ?? undefined,
  }));
}

const actionOf = ({ name, args }: CallAndAnswer): RecordedAction => ({ type: "mcp", name, args });

const resultOf = ({ name, answer }: CallAndAnswer): RecordedResult => ({
  tool: name,
  result: (answer && unpack(contentOf(answer))) ?? null,
});

function turnOf(
  { message, number, task, exchanges }: Step,
  isDeclared: (call: CallAndAnswer) => boolean,
  warn: Warn,
): ImportedTurn {
  const content = contentOf(message);
  if (message.role !== "assistant") return { speaker: message.role === "user" ? "user" : "system", content };

  for (const call of exchanges) {
    const subject = `Message ${number} calls ${quote(call.name)}`;
    if (!call.answer) warn(`${subject} and gets no result. Its result is null.`);
    if (!isObject(call.args))
      warn(`${subject} with arguments that cannot be read as a JSON object. They are kept as they are.`);
    if (!isDeclared(call)) warn(`${subject}, which is not declared. It stays off the tool surface.`);
  }
  const [declared, undeclared] = [exchanges.filter(isDeclared), exchanges.filter((call) => !isDeclared(call))];
  return {
    speaker: "agent",
    // An agent under test sees `content`, one turn at a time: it needs its task, but not what the recorded one concluded.
    content: task,
    recorded_reply: content,
    actions: declared.map(actionOf),
    undeclared_calls: undeclared.length > 0 ? undeclared.map(actionOf) : undefined,
    obs: [...declared, ...undeclared].map(resultOf),
  };
}

/** One turn for each message; results join the turn that called for them. An `InputError` reads on from the file's name. */
export function importTranscript(transcript: Transcript, domain: string, warn: Warn): EpisodeFile {
  const { messages, model } = transcript;
  if (messages.length === 0) throw new InputError("there are no messages.");
  const tools = declaredTools(transcript);
  const names = new Set(tools.map(({ name }) => name));
  if (names.size === 0) warn("No tools are declared, so the tool surface is the tools that were called.");
  const isDeclared = ({ name }: CallAndAnswer) => names.size === 0 || names.has(name);
  return {
    initial_state: { domain },
    tools,
    dialogue: stepsOf(messages).map((step, index) => ({ turn: index + 1, ...turnOf(step, isDeclared, warn) })),
    _meta: model === undefined ? undefined : { model },
  };
}
