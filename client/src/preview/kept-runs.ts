import * as vscode from "vscode";
import type { KeptRun, RunView } from "../../../server/src/protocol/types";
import { afterRename } from "../documents";
import { endingOf } from "../vocabulary";
import type { ShownRun } from "./state";

/** A run that is under way. */
export interface Play {
  run: ShownRun;
  /** The Test Explorer's go on when another overlay's evaluation is cleared. */
  isTest: boolean;
  stop: () => void;
}

const hasVerdict = (run: RunView): boolean => Boolean(endingOf(run)?.name);

/** One overlay's runs that cost something, by agent. They are never replayed, only checked for whether they still hold. */
export class KeptRuns {
  readonly ended = new Map<string, ShownRun>();
  readonly plays = new Map<string, Play>();

  /** A run that is under way stands in front of the agent's earlier one. */
  get all(): ShownRun[] {
    return [...new Map([...this.ended, ...Array.from(this.plays, ([id, { run }]) => [id, run] as const)]).values()];
  }

  /** A run without a verdict never takes the place of one that has one. Says whether it was kept. */
  keep(run: RunView): boolean {
    const earlier = this.ended.get(run.agent.id);
    if (earlier && hasVerdict(earlier) && !hasVerdict(run)) return false;
    this.ended.set(run.agent.id, run);
    return true;
  }

  remove(agent: string): void {
    this.plays.get(agent)?.stop();
    this.plays.delete(agent);
    this.ended.delete(agent);
  }

  /** What the server needs to check the runs, and where its answer goes. */
  review(): { kept: KeptRun[]; accept: (rejudged: RunView[], outdated: Record<string, string>) => void } {
    const sent = [...this.ended.values()];
    return {
      kept: sent.map(({ agent, fingerprint, setup, recording }) => ({ agent, fingerprint, setup, recording })),
      accept: (rejudged, outdated) => {
        // The agent may have played again meanwhile.
        for (const run of sent.filter((each) => this.ended.get(each.agent.id) === each)) {
          const { id } = run.agent;
          this.ended.set(id, { ...run, ...rejudged.find(({ agent }) => agent.id === id), outdated: outdated[id] });
        }
      },
    };
  }
}

/** The kept runs of every overlay. */
export class RunShelf {
  private byOverlay = new Map<string, KeptRuns>();

  of(overlay: vscode.Uri | string): KeptRuns {
    const runs = this.byOverlay.get(overlay.toString()) ?? new KeptRuns();
    this.byOverlay.set(overlay.toString(), runs);
    return runs;
  }

  /** Stops all that is under way, but the tests of other overlays. */
  stopPlays(overlay: vscode.Uri): void {
    for (const runs of this.byOverlay.values())
      for (const { isTest, stop } of runs.plays.values()) if (!isTest || runs === this.of(overlay)) stop();
  }

  follow(rename: vscode.FileRenameEvent): void {
    this.byOverlay = new Map(
      [...this.byOverlay]
        .filter(([, runs]) => runs.all.length > 0)
        .map(([uri, runs]) => [afterRename(vscode.Uri.parse(uri), rename).toString(), runs]),
    );
  }
}
