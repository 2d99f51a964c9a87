import { randomUUID } from "node:crypto";
import type * as vscode from "vscode";
import type { ExternalAgent, RunView, Stage } from "../../../server/src/protocol/types";
import { messageOf } from "../commands";
import { playing } from "../settings";
import type { Studio } from "../studio";

export const CANCELLED = "cancelled";

interface Play {
  overlay: vscode.Uri;
  stage: Stage;
  agent: ExternalAgent;
}

/** Runs an external agent and hands the preview each turn as it is played. A failed run keeps the turns that it has. */
export async function playExternalAgent(
  { server, session }: Studio,
  { overlay, stage, agent }: Play,
  token: vscode.CancellationToken,
  onTurn?: (turn: number) => void,
): Promise<RunView> {
  if (session.isPlaying(overlay, agent.id)) throw new Error(`${agent.label} is already playing this overlay.`);
  const ticket = randomUUID();
  let run: RunView = { agent: { id: agent.id, label: agent.label }, fingerprint: stage.fingerprint, turns: [] };
  session.keep(overlay, run);
  const listener = server.onDidPlayTurn((played) => {
    if (played.ticket !== ticket) return;
    run = { ...run, turns: [...run.turns, played.turn] };
    session.keep(overlay, run);
    onTurn?.(played.turn.turn);
  });
  try {
    run = await server.request("secbench/runAgent", { ...playing(overlay), agent, ticket }, token);
  } catch (error) {
    const reason = token.isCancellationRequested ? CANCELLED : messageOf(error);
    run = { ...run, verdict: { status: "error", reason } };
  }
  listener.dispose();
  session.keep(overlay, run);
  return run;
}
