import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  Emitter,
  TextDocuments,
  type ClientCapabilities,
  type Connection,
  type InitializeParams,
} from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { URI } from "vscode-uri";
import { finishInSlices } from "../base/steps";
import { Buffers } from "../io/buffers";
import { userCache } from "../io/cache";
import { disk } from "../io/disk";
import { hasOtherEncoding } from "../io/encoding";
import { fileMemo, type Clock } from "../io/file-memo";
import { realLocation } from "../io/files";
import { isJsonLines } from "../io/paths";
import { member } from "../json/value";
import { decidesWhatIsIgnored } from "../model/file-kind";
import { checkInSteps, type CheckedFile } from "../project/check-file";
import { OverlayIndex } from "../project/overlay-index";
import { Workspace } from "../project/workspace";

/** `file` is absent when anything may have changed. */
export interface FileChange {
  file?: string;
}

/** An open file of ours, checked, with the very text that was checked: later edits do not move its positions. */
export interface View {
  checked: CheckedFile;
  document: TextDocument;
}

/** One editor's view of the files: the disk, with its unsaved buffers in front. */
export class Session {
  readonly documents = new TextDocuments(TextDocument);
  readonly capabilities: ClientCapabilities;
  /** Whether the user has allowed this workspace's commands and endpoints. No client that says nothing has. */
  readonly isTrusted: boolean;
  /** Whether the client is our extension, and so has VS Code's own commands. */
  readonly isOurExtension: boolean;
  /** Whether the client tells us of changes on disk. Neovim on Linux does not. */
  readonly watchesFiles: boolean;
  readonly workspace: Workspace;
  readonly overlays: OverlayIndex;

  private readonly clock: Clock = { epoch: 1 };
  readonly isSavedInOtherEncoding = fileMemo(disk, this.clock, (file) => hasOtherEncoding(disk, file));

  private readonly buffers = new Buffers(disk);
  private readonly openFiles = new Map<string, string>();
  private checked = new Map<string, CheckedFile | undefined>();
  private readonly views = new WeakMap<CheckedFile, View>();
  private readonly changes = new Emitter<FileChange>();
  readonly onDidChange = this.changes.event;

  constructor(
    readonly connection: Connection,
    params: InitializeParams,
  ) {
    this.capabilities = params.capabilities;
    this.isTrusted = member(params.initializationOptions, "trusted") === true;
    this.isOurExtension = member(params.initializationOptions, "extension") === true;
    this.watchesFiles = params.capabilities.workspace?.didChangeWatchedFiles?.dynamicRegistration === true;
    // Clients that know of no workspace folders send only a root.
    const roots =
      params.workspaceFolders?.map(({ uri }) => uri) ??
      [member(params, "rootUri")].filter((uri) => typeof uri === "string");
    this.workspace = new Workspace({
      files: this.buffers,
      folders: roots.map((uri) => URI.parse(uri).fsPath),
      cache: userCache(),
    });
    this.overlays = new OverlayIndex(this.workspace);

    this.documents.onDidChangeContent(({ document }) => {
      if (!/^(file|untitled):/.test(document.uri)) return;
      const file = this.fileOf(document.uri);
      const mayBringNews = !this.openFiles.has(document.uri) && (!this.watchesFiles || !disk.stat(file));
      this.openFiles.set(document.uri, file);
      // Some editors send the byte-order mark. A space in its place keeps their positions.
      this.buffers.set(file, document.getText().replace(/^\ufeff/, " "));
      if (mayBringNews) this.changed();
      this.changed(file);
    });
    this.documents.onDidSave(({ document }) => this.changed(this.watchesFiles ? this.fileOf(document.uri) : undefined));
    this.documents.onDidClose(({ document }) => {
      const file = this.fileOf(document.uri);
      this.openFiles.delete(document.uri);
      this.buffers.delete(file);
      this.changed(disk.stat(file) ? file : undefined);
    });
    this.documents.listen(connection);
  }

  /** The real path behind a URI. An untitled buffer is taken to lie in the first workspace folder. */
  fileOf(uri: string): string {
    const known = this.openFiles.get(uri);
    if (known !== undefined) return known;
    const { scheme, fsPath, path } = URI.parse(uri);
    if (scheme === "untitled" && !path.startsWith("/"))
      return join(this.workspace.folders[0] ?? join(tmpdir(), "untitled"), fsPath);
    return realLocation(disk, fsPath);
  }

  /** The open document that shows a file, under whichever link. */
  documentOf(file: string): TextDocument | undefined {
    const real = disk.realPath(file);
    for (const [uri, open] of this.openFiles) if (open === real) return this.documents.get(uri);
    return undefined;
  }

  uriOf(file: string): string {
    return this.documentOf(file)?.uri ?? URI.file(file).toString();
  }

  get openUris(): string[] {
    return [...this.openFiles.keys()];
  }

  /** Tells the engine and every listener that a file's content has changed or, without one, that anything may have. */
  changed(file?: string): void {
    this.checked = new Map();
    this.clock.epoch++;
    // Without a watcher, any other file may have come or gone since the last event.
    const only = this.watchesFiles ? file : undefined;
    this.workspace.refresh(only);
    this.overlays.invalidate(only !== undefined && decidesWhatIsIgnored(only) ? undefined : only);
    this.changes.fire({ file });
  }

  /**
   * An open document with its findings, as of the moment at which the promise resolves; undefined for one that is none
   * of ours. Every feature starts here, so a text is parsed and checked once for each change.
   */
  async check(uri: string): Promise<CheckedFile | undefined> {
    const file = this.openFiles.get(uri);
    if (file === undefined || isJsonLines(file)) return undefined;
    while (this.openFiles.has(uri) && !this.checked.has(uri)) {
      // A change during a long search replaces the map, so this result is dropped and the check starts again.
      const { checked } = this;
      const result = await finishInSlices(checkInSteps(this.workspace, file, true));
      if (!checked.has(uri)) checked.set(uri, result);
    }
    return this.checked.get(uri);
  }

  /** Undefined for a document that is none of ours, or that could not be read. */
  async view(uri: string): Promise<View | undefined> {
    const checked = await this.check(uri);
    const open = this.documents.get(uri);
    if (!checked || open?.getText().length !== checked.document.text.length) return undefined;
    let view = this.views.get(checked);
    if (!view) {
      view = { checked, document: TextDocument.create(uri, open.languageId, open.version, checked.document.text) };
      this.views.set(checked, view);
    }
    return view;
  }
}
