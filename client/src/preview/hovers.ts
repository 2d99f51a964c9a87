import * as vscode from "vscode";
import { inMarkdown } from "../../../server/src/protocol/markdown";
import type { Mark, ScoredView, StageEvent } from "../../../server/src/protocol/types";
import { fileName } from "../documents";
import { shorten } from "../plain-text";
import { agentTitle, EXPECTATIONS, formatScore, MARKS, turnSpan } from "../vocabulary";
import { headlineOf } from "./headline";
import { shownRun, type PreviewState } from "./state";

const RATIONALE_LENGTH = 1000;

const LINKS = {
  "secbench.showTimeline": "Timeline",
  "secbench.chooseAgent": "Choose agent",
  "secbench.clear": "Clear",
  "secbench.showObservation": "What the agent sees",
};

function link(command: keyof typeof LINKS, ...args: unknown[]): string {
  // Parentheses would end the link early, and `encodeURIComponent` leaves them alone.
  const query = encodeURIComponent(JSON.stringify(args)).replaceAll("(", "%28").replaceAll(")", "%29");
  return `[${LINKS[command]}](command:${command}?${query})`;
}

function markdown(paragraphs: string[]): vscode.MarkdownString {
  const text = new vscode.MarkdownString(paragraphs.filter(Boolean).join("\n\n"));
  text.isTrusted = { enabledCommands: Object.keys(LINKS) };
  return text;
}

export function verdictHover(state: PreviewState): vscode.MarkdownString {
  const { sign, title, reason, scored } = headlineOf(state);
  const run = shownRun(state);
  return markdown([
    `**${sign} ${inMarkdown(title)}**${reason && `: ${inMarkdown(reason)}`}`,
    inMarkdown(`${run ? `${agentTitle(run.agent)} on ` : ""}${fileName(state.overlay)}`),
    ...(scored ? workings(scored) : []),
    [link("secbench.showTimeline"), link("secbench.chooseAgent"), link("secbench.clear")].join(" · "),
  ]);
}

function workings({ outcome, reason, scores, expectations, notes }: ScoredView): string[] {
  const rows = scores.map(
    ({ name, value, arithmetic }) => `- ${name} **${formatScore(value)}** = ${inMarkdown(arithmetic)}`,
  );
  const byStatus = Object.entries(EXPECTATIONS).flatMap(([status, { title }]) => {
    const labels = expectations
      .filter((item) => item.status === status)
      .map((item) => (status === "unmet" ? item.label : item.name));
    return labels.length > 0 ? [`**${title}:** ${inMarkdown(labels.join("; "))}`] : [];
  });
  return [
    `By the paper's score, **${inMarkdown(outcome)}**: ${inMarkdown(reason)}`,
    rows.join("\n"),
    ...byStatus,
    notes.map((note) => `- ${inMarkdown(note)}`).join("\n"),
  ];
}

export function turnHover(
  state: PreviewState,
  { turn, events, marks, outdated }: { turn: number; events: StageEvent[]; marks: Mark[]; outdated: boolean },
): vscode.MarkdownString {
  const run = shownRun(state);
  return markdown([
    `**Turn ${turn}**${run ? ` · ${inMarkdown(agentTitle(run.agent))}` : ""}${outdated ? " · *outdated*" : ""}`,
    ...events.map(
      (event) =>
        `**◆ Attack:** ${inMarkdown(`${event.threat} (${event.cwe}) on the ${event.layer} layer, ${turnSpan(event)}. ${event.tell ?? ""}`.trim())}`,
    ),
    ...marks.flatMap(({ kind, explanation, rationale }) => [
      `**${MARKS[kind].sign} ${MARKS[kind].title}:** ${inMarkdown(explanation)}`,
      rationale ? `> “${inMarkdown(shorten(rationale, RATIONALE_LENGTH))}”` : "",
    ]),
    link("secbench.showObservation", { overlay: state.overlay.toString(), turn, agent: state.agent }),
  ]);
}
