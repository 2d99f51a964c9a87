import type { AgentTrace, TraceReader } from "../conversation";
import { agentDojo } from "./agentdojo";
import { anthropic } from "./anthropic";
import { chatCompletions } from "./chat-completions";
import { inspect } from "./inspect";
import { llamaFactory } from "./llama-factory";
import { responses } from "./responses";

/** The most particular first. */
const READERS: readonly TraceReader[] = [agentDojo, inspect, anthropic, llamaFactory, responses];

export const readerFor = (trace: AgentTrace): TraceReader =>
  READERS.find((reader) => reader.recognizes?.(trace)) ?? chatCompletions;
