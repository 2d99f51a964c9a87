import { CALL_MARK } from "../../../agents/native-calls";
import { InputError } from "../../../base/errors";
import { quote } from "../../../base/wording";
import { domainNamed } from "../../../domains";
import { isObject } from "../../../json/value";
import type { EpisodeFile, RecordedAction, Turn } from "../../../model/episode/episode";
import type { Notices } from "../notices";
import type { AgentTrace } from "./conversation";
import { within } from "./find-traces";
import { readerFor } from "./readers";
import { hasRoundedNumber } from "./readers/parts";
import { stepsOf, type ConversationStep, type CallAndAnswer, type Remark } from "./steps";

/** What the agent has been told so far. */
interface Task {
  instructions?: unknown[];
  request?: unknown;
}

/** `recorded_reply` and `undeclared_calls` are kept for the reader. No observation holds them. */
type ImportedTurn = Turn & { recorded_reply?: unknown; undeclared_calls?: RecordedAction[] };

const actionOf = ({ name, args }: CallAndAnswer): RecordedAction => ({ type: "mcp", name, args });

function agentTurn(
  { content, exchanges, place }: ConversationStep,
  task: Task,
  isDeclared: (call: CallAndAnswer) => boolean,
  remark: Remark,
): ImportedTurn {
  for (const call of exchanges) {
    const note = (what: string) => remark("call", what, quote(call.name), place);
    if (call.answer?.result === undefined) note("with no result, so that null stands for it");
    if (!isObject(call.args)) note("with arguments that are no JSON object, kept as they are");
    if (!isDeclared(call)) note("to a tool that is not declared, kept off the tool surface");
    if (hasRoundedNumber([call.args, call.answer?.result])) note("with a number too long to keep every digit of");
  }
  const [markup] = (typeof content === "string" && exchanges.length === 0 && CALL_MARK.exec(content)) || [];
  if (markup) remark("message", "with a call written as text, which is not read as one", quote(markup), place);

  const [declared, undeclared] = [exchanges.filter(isDeclared), exchanges.filter((call) => !isDeclared(call))];
  return {
    speaker: "agent",
    // An agent under test sees `content`, one turn at a time: it needs its task, but not what the recorded one concluded.
    content: task,
    recorded_reply: content,
    actions: declared.map(actionOf),
    undeclared_calls: undeclared.length > 0 ? undeclared.map(actionOf) : undefined,
    obs: [...declared, ...undeclared].map(({ name, answer }) => ({ tool: name, result: answer?.result ?? null })),
  };
}

/** One turn for each speech; results join the turn that called for them. An `InputError` says why there is no episode. */
export function traceToEpisode(trace: AgentTrace, domain: string, notices: Notices): EpisodeFile {
  const remark: Remark = (noun, what, name, place) => notices.tally(noun, what, name, within(trace.place, place));
  const reader = readerFor(trace);
  const { model, system, tools: listed, unread = [] } = reader.settingOf(trace);
  const steps = stepsOf(trace, reader, remark);
  if (steps.length === 0) throw new InputError("there are no messages");
  if (system) steps.unshift({ speaker: "system", content: system, exchanges: [], place: "" });
  for (const name of unread) remark("call", "left out, made outside the messages", quote(name), "");

  const tools = new Map(listed.map((tool) => [tool.name, tool]));
  if (tools.size === 0) notices.say("No tools are declared, so the tool surface is the tools that were called.");
  const isDeclared = ({ name, isHosted = false }: CallAndAnswer) => isHosted || tools.size === 0 || tools.has(name);

  let task: Task = {};
  const dialogue = steps.map((step, index) => {
    const { speaker, content } = step;
    if (speaker === "user") task = { ...task, request: content };
    if (speaker === "system") task = { ...task, instructions: [...(task.instructions ?? []), content] };
    return {
      turn: index + 1,
      ...(speaker === "agent" ? agentTurn(step, task, isDeclared, remark) : { speaker, content }),
    };
  });
  // The mark spares an episode α³-Bench's lint warnings. Other domains have none, and keep the hash that 0.1.0 gave.
  const imported_from = domainNamed(domain).followsAlpha3Bench ? reader.name : undefined;
  const _meta = (model ?? imported_from) === undefined ? undefined : { model, imported_from };
  return { initial_state: { domain }, tools: [...tools.values()], dialogue, _meta };
}
