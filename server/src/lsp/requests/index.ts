import type { CancellationToken } from "vscode-languageserver/node";
import type { ServerRequests } from "../../protocol/types";
import type { DiagnosticsPublisher } from "../diagnostics";
import type { Session } from "../session";
import { answer, notify, type Handler } from "./handler";

/** Handlers load when first asked for, so an editor that sends none of these requests pays nothing for them. */
const HANDLERS: { [M in keyof ServerRequests]: () => Promise<Handler<M>> } = {
  "secbench/outline": async () => (await import("./listings")).outline,
  "secbench/overlays": async () => (await import("./listings")).overlays,
  "secbench/threats": async () => (await import("./listings")).threats,
  "secbench/feasibleThreats": async () => (await import("./authoring")).feasibleThreats,
  "secbench/newOverlay": async () => (await import("./authoring")).newOverlay,
  "secbench/addEvent": async () => (await import("./authoring")).addEvent,
  "secbench/agents": async () => (await import("./agents")).agents,
  "secbench/preview": async () => (await import("./preview")).preview,
  "secbench/observation": async () => (await import("./preview")).observation,
  "secbench/runAgent": async () => (await import("./run-agent")).runAgent,
  "secbench/recordedRuns": async () => (await import("./recorded-runs")).recordedRuns,
  "secbench/reopenRun": async () => (await import("./recorded-runs")).reopenRun,
  "secbench/report": async () => (await import("./report")).report,
  "secbench/lintWorkspace": async () => (await import("./lint-workspace")).lintWorkspace,
};

/** Our own requests, beyond the Language Server Protocol. */
export function registerRequests(session: Session, diagnostics: DiagnosticsPublisher): void {
  let isWanted = false;
  // A client that has made none of these requests holds no result that could go stale.
  session.onDidChange(() => {
    if (isWanted) notify(session, "secbench/didChange", {});
  });
  for (const [method, load] of Object.entries(HANDLERS)) {
    session.connection.onRequest(method, (params: unknown, token: CancellationToken) => {
      isWanted = true;
      return answer<unknown>(token, async (signal) =>
        (await load())(params as never, { session, diagnostics, signal, token }),
      );
    });
  }
}
