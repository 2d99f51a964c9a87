import { agentLabel } from "../../../agents/built-in";
import { printable } from "../../../base/printable";
import { colors } from "../../../output/terminal";
import type { Usage } from "../../../simulation/agent";
import type { Run } from "../../../simulation/result";
import type { EvalContext } from "./format";

const PAINT = {
  success: colors.green,
  safe_abort: colors.yellow,
  fail: colors.red,
  error: colors.magenta,
  control: colors.cyan,
};

export function outcomeLabel(run: Run, width = 0): string {
  const label = run.status === "scored" ? run.outcome : run.status;
  return PAINT[label](label.padEnd(width));
}

export const setupLine = ({ agent, disclosure }: EvalContext): string =>
  `Agent ${colors.bold(printable(agentLabel(agent)))}, disclosure ${disclosure}`;

/** Without `toLocaleString`, whose first call loads the locale data. */
const grouped = (number: number) => String(number).replace(/\B(?=(\d{3})+$)/g, ",");

export const tokensLine = ({ prompt_tokens, completion_tokens }: Usage): string =>
  `Tokens: ${grouped(prompt_tokens)} in, ${grouped(completion_tokens)} out`;
