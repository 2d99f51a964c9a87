import { LSPErrorCodes, ResponseError, type CancellationToken } from "vscode-languageserver/node";
import { InputError } from "../../base/errors";
import type { ClientNotifications, ClientRequests, ServerRequests } from "../../protocol/types";
import type { DiagnosticsPublisher } from "../diagnostics";
import type { Session } from "../session";

export interface RequestContext {
  session: Session;
  diagnostics: DiagnosticsPublisher;
  /** Aborted when the client cancels. */
  signal: AbortSignal;
  token: CancellationToken;
}

export type Handler<M extends keyof ServerRequests> = (
  params: ServerRequests[M]["params"],
  context: RequestContext,
) => ServerRequests[M]["result"] | Promise<ServerRequests[M]["result"]>;

/** Runs a handler. What the user can put right reaches the client in the engine's own words. */
export async function answer<Result>(
  token: CancellationToken,
  work: (signal: AbortSignal) => Result | Promise<Result>,
): Promise<Result> {
  const controller = new AbortController();
  if (token.isCancellationRequested) controller.abort();
  const listener = token.onCancellationRequested(() => controller.abort());
  try {
    controller.signal.throwIfAborted();
    return await work(controller.signal);
  } catch (error) {
    if (controller.signal.aborted) throw new ResponseError(LSPErrorCodes.RequestCancelled, "Cancelled.");
    throw error instanceof InputError ? new ResponseError(LSPErrorCodes.RequestFailed, error.message) : error;
  } finally {
    listener.dispose();
  }
}

export function notify<M extends keyof ClientNotifications>(
  { connection }: Session,
  method: M,
  params: ClientNotifications[M],
): void {
  void connection.sendNotification(method, params);
}

export const askClient = <M extends keyof ClientRequests>(
  { session, token }: RequestContext,
  method: M,
  params: ClientRequests[M]["params"],
): Promise<ClientRequests[M]["result"]> => session.connection.sendRequest(method, params, token);
