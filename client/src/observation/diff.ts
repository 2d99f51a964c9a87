import * as vscode from "vscode";
import type { Side } from "../../../server/src/protocol/types";
import { afterRename, columnOtherThan } from "../documents";
import { shortenInside } from "../plain-text";
import { playing } from "../settings";
import type { Studio } from "../studio";
import { agentTitle } from "../vocabulary";
import { activeObservation, observationIn, observationUri, type TurnOfOverlay } from "./address";

interface Comparison {
  against: Side;
  side: Side;
  purpose: string;
}

const TELL: Comparison = { against: "twin", side: "attack", purpose: "What an agent has to tell apart" };
const PAYLOAD: Comparison = { against: "clean", side: "attack", purpose: "What the payload changes" };
const INNOCENT: Comparison = { against: "clean", side: "twin", purpose: "What changes for an innocent reason" };
const COMPARISONS = [TELL, PAYLOAD, INNOCENT];

const AGENT_LENGTH = 20;

const nameOf = ({ against, side }: Comparison) => `${against} ↔ ${side}`;
const needsTwin = (comparison: Comparison) => comparison !== PAYLOAD;

/** The diff editor in which a turn's observations stand side by side. */
export class ObservationDiff implements vscode.Disposable {
  /** Until the user has chosen, it is the twin where one is written. */
  private chosen?: Comparison;
  private readonly subscription = vscode.workspace.onDidRenameFiles((rename) => this.follow(rename));

  constructor(private readonly studio: Studio) {}

  /** Opens it where one already is, or else in another column than `keep`. */
  async open(target: TurnOfOverlay, keep?: vscode.ViewColumn): Promise<void> {
    const group = vscode.window.tabGroups.all.find(({ activeTab }) => observationIn(activeTab));
    await this.show(target, { viewColumn: group?.viewColumn ?? columnOtherThan(keep) });
  }

  /** Moves the diff at hand one turn on or back. False if none is at hand. */
  async step(direction: 1 | -1): Promise<boolean> {
    const shown = activeObservation();
    if (!shown) return false;
    const turn = shown.turn + direction;
    if (turn >= 1 && turn <= (await this.extentOf(shown)).lastTurn) await this.open({ ...shown, turn });
    return true;
  }

  /** "SecBench: Switch Comparison". */
  async switch(): Promise<void> {
    const shown = activeObservation();
    if (!shown) throw new Error("Open what the agent sees first.");
    const { twinTurns } = await this.extentOf(shown);
    if (twinTurns === 0) throw new Error("This run has no twin to compare with.");
    const items = COMPARISONS.map((comparison) => ({
      comparison,
      label: nameOf(comparison),
      description: comparison.against === shown.against && comparison.side === shown.side ? "$(check) on show" : "",
      detail:
        comparison.purpose +
        (needsTwin(comparison) && shown.turn > twinTurns ? `, on turn ${twinTurns}, the twin's last` : ""),
    }));
    const picked = await vscode.window.showQuickPick(items, { placeHolder: "The two runs to compare" });
    if (!picked) return;
    this.chosen = picked.comparison;
    await this.open({ ...shown, turn: needsTwin(this.chosen) ? Math.min(shown.turn, twinTurns) : shown.turn });
  }

  dispose(): void {
    this.subscription.dispose();
  }

  private keptRun({ overlay, agent = "" }: TurnOfOverlay) {
    const run = this.studio.session.shelf.of(overlay).ended.get(agent);
    return run?.inputs && { ...run, inputs: run.inputs };
  }

  /** While the overlay has an error, nothing is known, and each side says why. */
  private async extentOf(target: TurnOfOverlay): Promise<{ lastTurn: number; twinTurns: number; usual: Comparison }> {
    const run = this.keptRun(target);
    if (run) return { lastTurn: run.turns.length, twinTurns: run.inputs.twin?.length ?? 0, usual: TELL };
    const preview = await this.studio.server.request("secbench/preview", { ...playing(target.overlay), agents: [] });
    if ("refusal" in preview) return { lastTurn: Infinity, twinTurns: Infinity, usual: TELL };
    const { turns, twin } = preview.stage;
    return { lastTurn: turns.length, twinTurns: twin.lastTurn, usual: twin.isWritten ? TELL : PAYLOAD };
  }

  private async show(target: TurnOfOverlay, where: vscode.TextDocumentShowOptions): Promise<void> {
    const { overlay, turn } = target;
    const run = this.keptRun(target);
    // An agent that is still playing has no inputs to show, and the server replays only local ones.
    const isPlayed = this.studio.session.shelf.of(overlay).all.some(({ agent }) => agent.id === target.agent);
    const agent = isPlayed && !run ? undefined : target.agent;
    const uriOf = (side: Side) => observationUri({ overlay, turn, agent, side, isKept: run && true });
    const options = { ...where, preview: true };
    if (run?.isControl) {
      await vscode.window.showTextDocument(uriOf("control"), options);
      return;
    }

    const { twinTurns, usual } = await this.extentOf(target);
    const comparison = turn > twinTurns ? PAYLOAD : (this.chosen ?? usual);
    const whose = run ? ` · ${agentTitle({ ...run.agent, label: shortenInside(run.agent.label, AGENT_LENGTH) })}` : "";
    const title = `Turn ${turn}: ${nameOf(comparison)}${whose}`;
    await vscode.commands.executeCommand(
      "vscode.diff",
      uriOf(comparison.against),
      uriOf(comparison.side),
      title,
      options,
    );
  }

  /** An observation's address holds its overlay's, so after a rename it has to be opened anew. */
  private async follow(rename: vscode.FileRenameEvent): Promise<void> {
    const { tabGroups } = vscode.window;
    const renamed = (tab: vscode.Tab) => {
      const shown = observationIn(tab);
      const overlay = shown && afterRename(vscode.Uri.parse(shown.overlay), rename).toString();
      return shown && overlay && overlay !== shown.overlay ? { ...shown, overlay } : undefined;
    };
    for (const { activeTab, viewColumn } of tabGroups.all) {
      const target = activeTab && renamed(activeTab);
      if (target) await this.show(target, { viewColumn, preserveFocus: true });
    }
    await tabGroups.close(
      tabGroups.all.flatMap(({ tabs }) => tabs.filter(renamed)),
      true,
    );
  }
}
