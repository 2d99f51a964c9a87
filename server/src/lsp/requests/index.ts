import type { CancellationToken } from "vscode-languageserver/node";
import { hasOverlayName } from "../../model/file-kind";
import type { ServerRequests } from "../../protocol/types";
import type { DiagnosticsPublisher } from "../diagnostics";
import type { Session } from "../session";
import { agents } from "./agents";
import { addableThreats, addEvent, feasibleThreats, newOverlay } from "./authoring";
import { fairness, remedies } from "./fairness";
import { answer, notify, type Handler } from "./handler";
import { importDomains, importEpisode } from "./import";
import { lintWorkspace } from "./lint-workspace";
import { outline, overlays, threats } from "./listings";
import { observation, preview, stamps } from "./preview";
import { recordedRuns, reopenRun } from "./recorded-runs";
import { report } from "./report";
import { runAgent } from "./run-agent";
import { sweep, sweepPlan } from "./sweep";

const HANDLERS: { [M in keyof ServerRequests]: Handler<M> } = {
  "secbench/outline": outline,
  "secbench/overlays": overlays,
  "secbench/threats": threats,
  "secbench/feasibleThreats": feasibleThreats,
  "secbench/newOverlay": newOverlay,
  "secbench/addableThreats": addableThreats,
  "secbench/addEvent": addEvent,
  "secbench/importDomains": importDomains,
  "secbench/importEpisode": importEpisode,
  "secbench/agents": agents,
  "secbench/preview": preview,
  "secbench/observation": observation,
  "secbench/stamps": stamps,
  "secbench/fairness": fairness,
  "secbench/remedies": remedies,
  "secbench/runAgent": runAgent,
  "secbench/recordedRuns": recordedRuns,
  "secbench/reopenRun": reopenRun,
  "secbench/report": report,
  "secbench/sweepPlan": sweepPlan,
  "secbench/sweep": sweep,
  "secbench/lintWorkspace": lintWorkspace,
};

/** Our own requests, beyond the Language Server Protocol. */
export function registerRequests(session: Session, diagnostics: DiagnosticsPublisher): void {
  let isWanted = false;
  // A client that has made none of these requests holds no result that could go stale.
  session.onDidChange(({ file }) => {
    if (!isWanted) return;
    notify(session, "secbench/didChange", file && hasOverlayName(file) ? { overlay: session.uriOf(file) } : {});
  });
  for (const [method, handler] of Object.entries(HANDLERS)) {
    session.connection.onRequest(method, (params: unknown, token: CancellationToken) => {
      isWanted = true;
      return answer<unknown>(token, (signal) => handler(params as never, { session, diagnostics, signal, token }));
    });
  }
}
