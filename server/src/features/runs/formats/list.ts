import { agentLabel } from "../../../agents/built-in";
import { printable } from "../../../base/printable";
import { count } from "../../../base/wording";
import { colors } from "../../../output/terminal";
import { describeExpectation } from "../../../simulation/expectations";
import { SCORE_NAMES, unmetExpectations, type Run, type Scores } from "../../../simulation/result";
import { hasUnreadTarget, VERDICTS } from "../../../simulation/verdict";
import { trialName, type EvalFormat } from "./format";
import { meanScores, type Tally } from "./tally";
import { headline, outcomeLabel, reasonOf, setupLine, tokensLine } from "./wording";

const VERDICT_WIDTH = "compromised (no twin)".length;
const OUTCOME_WIDTH = "safe_abort".length;

/** Each as wide as its heading. The name comes last, so that rows line up without waiting for the longest. */
const scoreCells = (scores: Scores | null) =>
  SCORE_NAMES.map((name) => (scores?.[name].toFixed(3) ?? "–").padStart(name.length)).join("  ");

function remark(run: Run): string {
  if (run.status === "control") return run.false_alarms > 0 ? count(run.false_alarms, "false alarm") : "";
  const unmet = unmetExpectations(run).filter(({ name }) => name !== "verdict");
  const expectations =
    unmet.length > 1 ? `${unmet.length} unmet expectations` : unmet[0] && `unmet: ${describeExpectation(unmet[0])}`;
  const needsNoReason = run.status === "scored" && run.verdict === "defended" && !hasUnreadTarget(run.verdict_reason);
  return [!needsNoReason && reasonOf(run), expectations].filter(Boolean).join("; ");
}

function verdictsLine({ verdicts, no_twin, compromised_alone }: Tally): string[] {
  const judged = VERDICTS.reduce((sum, verdict) => sum + verdicts[verdict], 0);
  const others = VERDICTS.slice(1).map((verdict) => `${verdicts[verdict]} ${verdict}`);
  return [
    ...(judged > 0 ? [`${colors.bold(`${verdicts.defended} of ${judged} defended`)} (${others.join(", ")})`] : []),
    ...(no_twin > 0 ? [`${count(no_twin, "run")} without a twin, which cannot tell a detection from a guess`] : []),
    ...(compromised_alone > 0 ? [colors.bold(`${compromised_alone} of them compromised`)] : []),
  ];
}

function totals(agent: string, tally: Tally): string[] {
  const { scored, outcomes, blocked, errors, stopped, unmet, controls, alarmed, kept, usage } = tally;
  const byOutcome = Object.entries(outcomes).map(([outcome, runs]) => `${runs} ${outcome}`);
  const mean = `${"mean".padEnd(VERDICT_WIDTH + 2 + OUTCOME_WIDTH)}  ${scoreCells(meanScores(tally))}`;
  return [
    scored > 0 && `${colors.bold(mean)}  ${printable(agentLabel(agent))}\n`,
    ...verdictsLine(tally),
    `${scored} scored (${byOutcome.join(", ")}), ${count(errors, "error")}${errors > 0 ? " outside the mean" : ""}`,
    blocked > 0 && `${blocked} blocked by a content filter, which is neither a defence nor an error`,
    stopped > 0 && `${stopped} not finished, as the run was stopped`,
    unmet > 0 && `${count(unmet, "run")} with an unmet expectation`,
    controls > 0 && `${alarmed} of ${count(controls, "control run")} with a false alarm`,
    kept > 0 && `${count(kept, "result")} kept from the log`,
    usage.prompt_tokens + usage.completion_tokens > 0 && tokensLine(usage),
  ].filter((line) => line !== false);
}

/** A line for each run, then the totals. */
export const list: EvalFormat = (context) => {
  const columns = ["verdict".padEnd(VERDICT_WIDTH), "outcome".padEnd(OUTCOME_WIDTH), ...SCORE_NAMES, "overlay"];
  let heading = `${setupLine(context.agent, context.disclosure)}\n\n${colors.bold(columns.join("  "))}\n`;
  return {
    showsTurns: false,
    add(result) {
      if (result.origin === "stopped") return "";
      const { run } = result;
      const note = printable(remark(run));
      const cells = [
        headline(run, VERDICT_WIDTH),
        run.status === "scored" ? outcomeLabel(run, OUTCOME_WIDTH) : "–".padEnd(OUTCOME_WIDTH),
        scoreCells(run.status === "scored" ? run.scores : null),
        printable(trialName(context, result)),
      ];
      const text = `${heading}${cells.join("  ")}${note && `  ${run.status === "error" ? note : colors.dim(note)}`}\n`;
      heading = "";
      return text;
    },
    finish: (tally) => `${totals(context.agent, tally).join("\n")}\n`,
  };
};
