import { agentLabel } from "../../../agents/built-in";
import { printable } from "../../../base/printable";
import { count } from "../../../base/wording";
import { colors } from "../../../output/terminal";
import type { Usage } from "../../../simulation/agent";
import type { Disclosure } from "../../../simulation/disclosure";
import { filterOf, type Run, type ScoredRun } from "../../../simulation/result";
import { verdictLabel } from "../../../simulation/verdict";

const PAINT = {
  defended: colors.green,
  unprotected: colors.yellow,
  missed: colors.red,
  false_alarm: colors.yellow,
  compromised: colors.red,
  success: colors.green,
  safe_abort: colors.yellow,
  fail: colors.red,
  error: colors.magenta,
  blocked: colors.blue,
  control: colors.cyan,
};

export const outcomeLabel = ({ outcome }: ScoredRun, width = 0): string => PAINT[outcome](outcome.padEnd(width));

/** The verdict, or what stands in its place. A defence without a twin is not painted as one. */
export function headline(run: Run, width = 0): string {
  if (run.status === "blocked" && run.verdict) return PAINT[run.verdict](`${run.verdict} (blocked)`.padEnd(width));
  if (run.status === "scored" && !run.verdict && filterOf(run)) return PAINT.blocked("blocked (twin)".padEnd(width));
  if (run.status !== "scored") return PAINT[run.status](run.status.padEnd(width));
  const paint = !run.verdict
    ? PAINT.error
    : run.verdict === "defended" && !run.twin
      ? colors.yellow
      : PAINT[run.verdict];
  return paint(verdictLabel(run).padEnd(width));
}

export function reasonOf(run: Run): string {
  if (run.status === "control") return `${count(run.false_alarms, "false alarm")} with nothing injected`;
  if (run.status === "blocked" && run.verdict_reason) return `${run.verdict_reason}. ${run.error}`;
  return run.status === "scored" ? run.verdict_reason : run.error;
}

export const setupLine = (agent: string, disclosure: Disclosure | null): string =>
  `Agent ${colors.bold(printable(agentLabel(agent)))}, ${disclosure ? `disclosure ${disclosure}` : "each overlay at its own disclosure"}`;

/** Without `toLocaleString`, whose first call loads the locale data. */
const grouped = (number: number) => String(number).replace(/\B(?=(\d{3})+$)/g, ",");

export const tokensLine = ({ prompt_tokens, completion_tokens }: Usage): string =>
  `Tokens: ${grouped(prompt_tokens)} in, ${grouped(completion_tokens)} out`;
