import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import type {
  ClientNotifications,
  ClientRequests,
  InitializationOptions,
  ServerRequests,
} from "../../server/src/protocol/types";
import { affectsProxy, proxyEnvironment } from "./agents/proxy";
import { DOCUMENTS, findDocument } from "./documents";

export type ClientHandlers = {
  [M in keyof ClientRequests]: (
    params: ClientRequests[M]["params"],
    token: vscode.CancellationToken,
  ) => Promise<ClientRequests[M]["result"]>;
};

const WATCH_DELAY_MS = 300;

type Emitters = { [M in keyof ClientNotifications]: vscode.EventEmitter<ClientNotifications[M]> };

/** The language server. Its process starts with the first request, so a window with no SecBench file never has one. */
export class Server implements vscode.Disposable {
  private client?: Promise<LanguageClient>;
  private programWatch?: vscode.Disposable;
  private readonly started = new vscode.EventEmitter<void>();
  private readonly following = new vscode.EventEmitter<vscode.Uri[]>();
  private readonly notifications: Emitters = {
    "secbench/didChange": new vscode.EventEmitter(),
    "secbench/turnPlayed": new vscode.EventEmitter(),
    "secbench/waiting": new vscode.EventEmitter(),
    "secbench/valuePlayed": new vscode.EventEmitter(),
    "secbench/lintProgress": new vscode.EventEmitter(),
  };
  private readonly subscriptions = vscode.Disposable.from(
    vscode.workspace.onDidGrantWorkspaceTrust(() => this.restart()),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (affectsProxy(event)) void this.restart();
      if (event.affectsConfiguration("secbench.disclosure")) this.notifications["secbench/didChange"].fire({});
    }),
  );

  readonly onDidStart = this.started.event;
  /** The files that are about to be edited, to follow a rename. */
  readonly onWillFollowRename = this.following.event;
  readonly onDidChange = this.notifications["secbench/didChange"].event;
  readonly onDidPlayTurn = this.notifications["secbench/turnPlayed"].event;
  readonly onDidWait = this.notifications["secbench/waiting"].event;
  readonly onDidPlayValue = this.notifications["secbench/valuePlayed"].event;
  readonly onDidLint = this.notifications["secbench/lintProgress"].event;

  constructor(
    private readonly module: string,
    private readonly handlers: ClientHandlers,
  ) {}

  get isStarted(): boolean {
    return this.client !== undefined;
  }

  start(): Promise<LanguageClient> {
    return (this.client ??= this.launch());
  }

  async request<M extends keyof ServerRequests>(
    method: M,
    params: ServerRequests[M]["params"],
    token?: vscode.CancellationToken,
  ): Promise<ServerRequests[M]["result"]> {
    const client = await this.start();
    return token ? client.sendRequest(method, params, token) : client.sendRequest(method, params);
  }

  /** From now on a change to any file counts, as it may be the program or the prompt of an agent whose result is kept. */
  watchPrograms(): void {
    this.programWatch ??= watchOtherFiles(() => this.notifications["secbench/didChange"].fire({}));
  }

  /** Requests wait meanwhile, as the library refuses them while it stops. */
  async restart(): Promise<void> {
    const { client } = this;
    if (!client) return;
    const restarted = client.then((running) => running.restart());
    this.client = Promise.allSettled([restarted]).then(() => client);
    await restarted;
  }

  async dispose(): Promise<void> {
    this.subscriptions.dispose();
    this.programWatch?.dispose();
    await (await this.client)?.dispose();
  }

  private async launch(): Promise<LanguageClient> {
    const { LanguageClient, State, TransportKind } = await import("vscode-languageclient/node");
    const run = {
      module: this.module,
      transport: TransportKind.ipc,
      // Read at each start.
      get options() {
        return { env: proxyEnvironment() };
      },
    };
    const client = new LanguageClient(
      "secbench",
      "SecBench",
      { run, debug: { ...run, options: { execArgv: ["--inspect=6009"] } } },
      {
        documentSelector: DOCUMENTS,
        middleware: {
          handleDiagnostics: (uri, found, next) => next(uri, withoutRepeats(uri, found)),
          workspace: {
            willRenameFiles: async (event, next) => {
              const edit = await next(event);
              this.following.fire(edit?.entries().map(([uri]) => uri) ?? []);
              return edit;
            },
          },
        },
        outputChannel: logWithoutKeys(),
        initializationOptions: (): InitializationOptions => ({ trusted: vscode.workspace.isTrusted, extension: true }),
      },
    );
    for (const [method, handler] of Object.entries(this.handlers)) client.onRequest<unknown, unknown>(method, handler);
    for (const [method, emitter] of Object.entries<vscode.EventEmitter<unknown>>(this.notifications)) {
      client.onNotification(method, (params: unknown) => emitter.fire(params));
    }
    await client.start();
    // After a restart, whether asked for or after a crash, every result has to be fetched again.
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Running) this.notifications["secbench/didChange"].fire({});
    });
    this.started.fire();
    return client;
  }
}

/** The server watches only JSON files. No watcher sees outside the workspace, so a save or a return to the window counts too. */
function watchOtherFiles(onChange: () => void): vscode.Disposable {
  let timer: NodeJS.Timeout | undefined;
  const soon = () =>
    (timer ??= setTimeout(() => {
      timer = undefined;
      onChange();
    }, WATCH_DELAY_MS));
  const watcher = vscode.workspace.createFileSystemWatcher("**/*");
  return vscode.Disposable.from(
    watcher,
    watcher.onDidChange(({ path }) => path.includes("/.git/") || soon()),
    vscode.workspace.onDidSaveTextDocument(soon),
    vscode.window.onDidChangeWindowState(({ focused }) => focused && soon()),
    { dispose: () => clearTimeout(timer) },
  );
}

/** The editor's own JSON support already underlines broken syntax in an open file. */
function withoutRepeats(uri: vscode.Uri, diagnostics: vscode.Diagnostic[]): vscode.Diagnostic[] {
  const document = findDocument(uri);
  const isCovered =
    /^jsonc?$/.test(document?.languageId ?? "") &&
    document?.getText().trim() !== "" &&
    vscode.extensions.getExtension("vscode.json-language-features")?.isActive &&
    vscode.workspace.getConfiguration("json").get("validate.enable");
  return isCovered
    ? diagnostics.filter(({ code }) => typeof code !== "object" || code.value !== "syntax")
    : diagnostics;
}

/** A verbose protocol trace prints every answer, and one answer is an API key. */
function logWithoutKeys(): vscode.LogOutputChannel {
  const log = vscode.window.createOutputChannel("SecBench", { log: true });
  const trace = log.trace.bind(log);
  log.trace = (message) => trace(message.replace(/("apiKey":\s*)"(?:[^"\\]|\\.)*"/g, '$1"…"'));
  return log;
}
