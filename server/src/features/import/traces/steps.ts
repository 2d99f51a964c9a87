import { InputError } from "../../../base/errors";
import { quote } from "../../../base/wording";
import { FORMATS_READ } from "../formats";
import type { Happening, Speech, AgentTrace, TracedCall, TracedResult, TraceReader } from "./conversation";

export interface CallAndAnswer extends TracedCall {
  answer?: TracedResult;
}

/** A speech with its calls and their results. `place` names its message. */
export interface ConversationStep extends Pick<Speech, "speaker" | "content"> {
  exchanges: CallAndAnswer[];
  place: string;
}

/** Counts one more of something that the user should know of. */
export type Remark = (noun: string, remark: string, name: string, place: string) => void;

function happeningsOf(trace: AgentTrace, reader: TraceReader): { happening: Happening; place: string }[] {
  return trace.messages.flatMap((message, index) => {
    const place = `message ${index + 1}`;
    try {
      return reader.read(message, index, trace).map((happening) => ({ happening, place }));
    } catch (error) {
      throw error instanceof InputError ? new InputError(`${place} ${error.message}`) : error;
    }
  });
}

/** Results may come in any order, and some servers use the same ids again in each message. */
function pair(result: TracedResult, waiting: CallAndAnswer[][], place: string, remark: Remark): void {
  const { id, name } = result;
  const fits = (call: CallAndAnswer) => (id && call.id ? call.id === id : (name ?? call.name) === call.name);
  const index = waiting.findLastIndex((calls) => calls.some(fits));
  const calls = waiting[index] ?? [];
  const call = calls.find(fits);
  if (!call) {
    remark("result", "left out, for which no call is waiting", quote(name ?? id ?? result.result), place);
    return;
  }
  if (calls.some((other) => fits(other) && other.name !== call.name))
    remark("result", "paired by position, for lack of an id or a name", quote(call.name), place);
  call.answer = result;
  calls.splice(calls.indexOf(call), 1);
  if (calls.length === 0) waiting.splice(index, 1);
}

export function stepsOf(trace: AgentTrace, reader: TraceReader, remark: Remark): ConversationStep[] {
  const steps: ConversationStep[] = [];
  const waiting: CallAndAnswer[][] = [];
  const unread: string[] = [];
  /** The agent's latest step, until something else happens. */
  let open: ConversationStep | undefined;
  for (const { happening, place } of happeningsOf(trace, reader)) {
    if ("unread" in happening) {
      unread.push(`${place} has ${quote(happening.unread)}`);
      remark("item", "left out that may be a call or a result", quote(happening.unread), place);
    } else if ("result" in happening) {
      pair(happening, waiting, place, remark);
      open = undefined;
    } else {
      const { speaker, content, calls = [], continues } = happening;
      const step = (continues && open) || { speaker, content, exchanges: [], place };
      if (step !== open) steps.push(step);
      if (calls.length > 0 && step.exchanges.length === 0) waiting.push([]);
      for (const call of calls) for (const list of [step.exchanges, waiting.at(-1)]) list?.push(call);
      open = speaker === "agent" ? step : undefined;
    }
  }
  if (unread[0] && steps.every(({ exchanges }) => exchanges.length === 0))
    throw new InputError(`${unread[0]}, which is a form of call that is not read. ${FORMATS_READ}`);
  return steps;
}
