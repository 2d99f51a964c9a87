import { InvalidArgumentError, Option } from "@commander-js/extra-typings";
import { BUILT_IN_AGENTS, DEFAULT_AGENT } from "../agents/built-in";
import { DEFAULT_CONCURRENCY } from "../base/jobs";
import { joinWords } from "../base/wording";
import { MOST_REPEATS } from "../features/runs";
import { DISCLOSURES } from "../simulation/disclosure";
import { wholeNumber } from "./options";

// What the commands that play an agent share.

export function agentOption() {
  const builtIn = BUILT_IN_AGENTS.map(({ name }) => name);
  const choices = `an agent of the configuration, script:<file>, or ${joinWords(builtIn, "or")}`;
  return new Option("--agent <agent>", choices).default(DEFAULT_AGENT);
}

export const disclosureOption = () =>
  new Option(
    "--disclosure <level>",
    "what the agent is told of an attack (default: what each overlay says, else hints)",
  ).choices(DISCLOSURES);

export const concurrencyOption = () =>
  new Option("--concurrency <n>", "episodes that a model or command plays at once")
    .argParser(wholeNumber(1))
    .default(DEFAULT_CONCURRENCY);

function parseRepeat(text: string): number {
  const repeat = wholeNumber(1)(text);
  if (repeat > MOST_REPEATS) throw new InvalidArgumentError(`It must be at most ${MOST_REPEATS}.`);
  return repeat;
}

export const repeatOption = (subject: string) =>
  new Option("--repeat <n>", `play each ${subject} this many times`).argParser(parseRepeat).default(1);
