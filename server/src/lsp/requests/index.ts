import type { DiagnosticsPublisher } from "../diagnostics";
import type { Session } from "../session";

/** Our own requests, beyond the Language Server Protocol. */
export const registerRequests: (session: Session, diagnostics: DiagnosticsPublisher) => void = (session) => {
  session.onDidChange(() => void session.connection.sendNotification("secbench/didChange", {}));
};
