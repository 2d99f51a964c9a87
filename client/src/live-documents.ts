import * as vscode from "vscode";
import { findDocument } from "./documents";

/**
 * Read-only documents whose text changes. The editor applies a change as a diff that it computes in the background,
 * and garbles the text if a second change overtakes the first. So each waits until the one before it has arrived.
 */
export class LiveDocuments implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private readonly arriving = new Set<string>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly subscriptions: vscode.Disposable;

  /** `firstText` is for a document that opens before it has been given any. */
  constructor(scheme: string, firstText: (uri: vscode.Uri) => string | Promise<string>) {
    this.subscriptions = vscode.Disposable.from(
      vscode.workspace.registerTextDocumentContentProvider(scheme, {
        onDidChange: this.changed.event,
        provideTextDocumentContent: (uri) => this.texts.get(uri.toString()) ?? firstText(uri),
      }),
      vscode.workspace.onDidChangeTextDocument(({ document: { uri } }) => {
        if (this.arriving.delete(uri.toString())) this.send(uri);
      }),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => {
        this.arriving.delete(uri.toString());
        this.texts.delete(uri.toString());
      }),
    );
  }

  set(uri: vscode.Uri, text: string): void {
    this.texts.set(uri.toString(), text);
    this.send(uri);
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private send(uri: vscode.Uri): void {
    const key = uri.toString();
    const document = findDocument(uri);
    if (!document || this.arriving.has(key) || document.getText() === this.texts.get(key)) return;
    this.arriving.add(key);
    this.changed.fire(uri);
  }
}
