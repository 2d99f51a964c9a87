import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import type { ExternalAgent, FailureView, RunView, Stage } from "../../../server/src/protocol/types";
import { messageOf } from "../commands";
import type { Play } from "../preview/kept-runs";
import type { ShownRun } from "../preview/state";
import { playing } from "../settings";
import type { Studio } from "../studio";

export const CANCELLED = "cancelled";

interface PlayRequest {
  overlay: vscode.Uri;
  stage: Stage;
  agent: ExternalAgent;
  isTest: boolean;
}

/** Why the agent did not finish the run, or its twin. */
export const failureIn = ({ verdict }: RunView): FailureView | undefined =>
  verdict?.status === "scored" ? verdict.twinError : verdict?.status === "error" ? verdict : undefined;

/**
 * Runs an external agent and hands the preview each turn as it is played. A failed run keeps the turns that it has,
 * but is not kept in place of a finished one.
 */
export async function playExternalAgent(
  { server, session }: Studio,
  { overlay, stage, agent, isTest }: PlayRequest,
  token: vscode.CancellationToken,
  onProgress?: (run: ShownRun) => void,
): Promise<{ run: RunView; isKept: boolean }> {
  const runs = session.shelf.of(overlay);
  if (runs.plays.has(agent.id)) throw new Error(`${agent.label} is already playing this overlay.`);
  if (agent.kind !== "editorModel") server.watchPrograms();
  const ticket = randomUUID();
  const cancellation = new vscode.CancellationTokenSource();
  const play: Play = {
    run: { agent: { id: agent.id, label: agent.label }, fingerprint: stage.fingerprint, turns: [] },
    isTest,
    stop: () => cancellation.cancel(),
  };
  function update(changes: Partial<ShownRun>): void {
    play.run = { ...play.run, waiting: undefined, ...changes };
    session.showShelf({ hasEnded: false });
    onProgress?.(play.run);
  }
  runs.plays.set(agent.id, play);
  update({});
  const listeners = vscode.Disposable.from(
    cancellation,
    token.onCancellationRequested(play.stop),
    server.onDidPlayTurn(({ ticket: theirs, turn, isTwin }) => {
      const { turns, twin = [] } = play.run;
      if (theirs === ticket) update(isTwin ? { twin: [...twin, turn] } : { turns: [...turns, turn] });
    }),
    server.onDidWait(({ ticket: theirs, message }) => {
      if (theirs === ticket) update({ waiting: message });
    }),
  );

  let run: RunView;
  try {
    run = await server.request("secbench/runAgent", { ...playing(overlay), agent, ticket }, cancellation.token);
  } catch (error) {
    const reason = cancellation.token.isCancellationRequested ? CANCELLED : messageOf(error);
    run = { ...play.run, verdict: { status: "error", reason } };
  }
  listeners.dispose();
  // The user may have removed it from the timeline.
  const isKept = runs.plays.get(agent.id) === play && runs.plays.delete(agent.id) && runs.keep(run);
  session.showShelf({ hasEnded: true });
  return { run, isKept };
}
