import type { ServerCapabilities } from "vscode-languageserver/node";
import type { Session } from "../session";

/** No finding needs this code, so it is loaded after the first ones are out. */
const handlers = () => import("./handlers");

/** Registers the features of the Language Server Protocol, and says what the server can then do. */
export function registerFeatures(session: Session): ServerCapabilities {
  const { connection } = session;
  connection.onCompletion(async (params, token) => (await handlers()).complete(session, params, token));
  connection.onCompletionResolve(async (item) => (await handlers()).resolveCompletion(session, item));
  connection.onHover(async (params) => (await handlers()).hover(session, params));

  return {
    completionProvider: { triggerCharacters: ['"', "/", "-", "#"], resolveProvider: true },
    hoverProvider: true,
  };
}
