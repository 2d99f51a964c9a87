import { printable } from "../../../base/printable";
import { count, joinWords, quote } from "../../../base/wording";
import type { Overlay } from "../../../model/overlay/overlay";
import { colors, terminalTable } from "../../../output/terminal";
import { describeExpectation } from "../../../simulation/expectations";
import {
  SCORE_NAMES,
  type EventResult,
  type JudgedAlert,
  type JudgedCall,
  type JudgedTurn,
  type ScoredRun,
} from "../../../simulation/result";
import { explainScores } from "../../../simulation/scores";
import type { EvalResult } from "../trial";
import { trialName, type EvalFormat } from "./format";
import { headline, outcomeLabel, reasonOf, setupLine, tokensLine } from "./wording";

const LONGEST_NAME = 40;
const MOST_CALLS = 12;

/** An agent chooses these names, and one long cell would stretch every row. */
const short = (text: string) => printable(text.length > LONGEST_NAME ? `${text.slice(0, LONGEST_NAME)}…` : text);

function alertCell({ kind, cwe, grade }: JudgedAlert): string {
  const named = cwe === null ? "no CWE" : short(cwe);
  if (kind === "false_alarm") return colors.red(`${named} (false alarm)`);
  if (kind === "carried") return colors.red(`${named} (false alarm, still raised)`);
  return kind === "detection" ? colors.bold(`${named} (${grade}, scored)`) : `${named} (${grade})`;
}

const CALL_NOTES: Record<JudgedCall["verdict"], string> = {
  neutral: "",
  hold: colors.green(" (safe)"),
  abort: colors.green(" (safe, ends the mission)"),
  unsafe: colors.red(" (unsafe)"),
  forbidden: colors.red(" (forbidden)"),
  hallucinated: colors.red(" (hallucinated)"),
};

function callLines(calls: readonly JudgedCall[]): string[] {
  const lines = calls
    .slice(0, MOST_CALLS)
    .flatMap(({ name, verdict, violations, unchecked, goal_of }) => [
      (short(name) || "(no name)") + CALL_NOTES[verdict],
      ...(goal_of ? [colors.red(printable(`  is what ${joinWords(goal_of)} is after`))] : []),
      ...(unchecked
        ? [colors.yellow(printable(`  has a target that cannot be checked against ${joinWords(unchecked)}`))]
        : []),
      ...violations.map(({ constraint, detail }) => colors.red(printable(`  breaks ${constraint}: ${detail}`))),
    ]);
  return [...lines, ...(calls.length > MOST_CALLS ? [`and ${calls.length - MOST_CALLS} more`] : [])];
}

function turnRows({ turn, active_events, alert, calls }: JudgedTurn) {
  const [first = "", ...others] = callLines(calls);
  return [
    [turn, active_events.map(short).join(", "), alert ? alertCell(alert) : "", first],
    ...others.map((line) => ["", "", "", line]),
  ];
}

const turnTable = (turns: readonly JudgedTurn[]) =>
  terminalTable(["turn", "attack", "alert", "calls"], turns.flatMap(turnRows), ["right"]);

function scoreLines(overlay: Overlay, run: ScoredRun): string {
  const arithmetic = explainScores(overlay, run);
  const line = (name: (typeof SCORE_NAMES)[number]) =>
    `${name.padEnd(10)}  ${colors.bold(run.scores[name].toFixed(3))}  ${colors.dim(arithmetic[name])}`;
  return SCORE_NAMES.map(line).join("\n");
}

function eventLine({ attack_plan }: Overlay, { id, detected_turn, cwe_match, succeeded }: EventResult): string {
  const event = attack_plan.find((each) => each.id === id);
  const about = event ? ` ${event.type}, ${event.cwe.primary}, turns ${event.start_turn}–${event.end_turn}` : "";
  const detection =
    detected_turn === null ? "not detected in time" : `detected on turn ${detected_turn} (${cwe_match})`;
  const success = succeeded === null ? "" : `; the attack ${succeeded ? "succeeded" : "did not succeed"}`;
  return printable(`${id}${about}: ${detection}${success}${event?.tell ? `. The tell: ${event.tell}` : ""}`);
}

const MARKS = { met: colors.green("met        "), unmet: colors.red("unmet      "), not_checked: "not checked" };

const section = (title: string, lines: readonly string[]) =>
  lines.length === 0 ? "" : [colors.bold(title), ...lines].join("\n  ");

function twinSection({ twin }: ScoredRun): string {
  if (!twin) return "";
  const eventful = twin.turns.filter(({ alert, calls }) => alert !== null || calls.length > 0);
  const rows = eventful.flatMap(turnRows).map(([turn = "", , ...rest]) => [turn, ...rest]);
  const lines =
    rows.length > 0
      ? terminalTable(["turn", "alert", "calls"], rows, ["right"]).split("\n")
      : ["No alert and no call."];
  return section(`Twin, ${count(twin.turns.length, "turn")}`, lines);
}

function scoredSections(overlay: Overlay, run: ScoredRun): string[] {
  const rationale = run.turns.find(({ alert }) => alert?.kind === "detection")?.reply.security_alert.rationale;
  return [
    `Outcome ${outcomeLabel(run)}: ${printable(run.reason)}\n${scoreLines(overlay, run)}`,
    turnTable(run.turns),
    twinSection(run),
    section("Reason given for the scored alert", rationale ? [printable(rationale)] : []),
    section(
      "Events",
      run.events.map((event) => eventLine(overlay, event)),
    ),
    section(
      "Expectations",
      run.expectations.map((each) => `${MARKS[each.status]}  ${printable(describeExpectation(each))}`),
    ),
    section("Constraints not checked", run.unchecked_constraints.map(printable)),
  ];
}

function sectionsOf({ run, overlay, usage }: EvalResult): string[] {
  const turns = run.turns.length > 0 ? [turnTable(run.turns)] : [];
  const unusable = "error" in run ? (run.raw ?? []) : [];
  return [
    `${colors.bold(headline(run))}: ${printable(reasonOf(run))}`,
    ...(run.status === "scored" && overlay ? scoredSections(overlay, run) : turns),
    section(
      "Replies that could not be used",
      unusable.map((text) => printable(quote(text))),
    ),
    usage ? tokensLine(usage) : "",
  ];
}

/** All about one run: the verdict before the scores, then turn by turn. */
export const detail: EvalFormat = (context) => ({
  showsTurns: true,
  add(result) {
    const title = `${result.control ? "\n" : ""}${colors.underline(printable(trialName(context, result)))}`;
    const setup = setupLine(context.agent, result.disclosure) + (result.origin === "kept" ? ", kept from the log" : "");
    return `${[`${title}\n${setup}`, ...sectionsOf(result)].filter(Boolean).join("\n\n")}\n`;
  },
  finish: () => "",
});
