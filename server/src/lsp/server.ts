import { TextDocumentSyncKind, type Connection } from "vscode-languageserver/node";
import { VERSION } from "../base/build.generated";
import { DiagnosticsPublisher } from "./diagnostics";
import { registerFeatures } from "./features";
import { registerRequests } from "./requests";
import { Session } from "./session";
import { watchFiles } from "./watch";

export function serve(connection: Connection): void {
  connection.onInitialize((params) => {
    const session = new Session(connection, params);
    const diagnostics = new DiagnosticsPublisher(session);
    connection.onInitialized(() => watchFiles(session));
    registerRequests(session, diagnostics);
    const features = registerFeatures(session);
    return {
      serverInfo: { name: "SecBench Studio", version: VERSION },
      capabilities: {
        ...features,
        textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
        workspace: { ...features.workspace, workspaceFolders: { supported: true, changeNotifications: true } },
      },
    };
  });
  connection.listen();
}
