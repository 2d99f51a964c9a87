import * as vscode from "vscode";
import type { MarkKind } from "../../../server/src/protocol/types";
import { MARKS } from "../vocabulary";
import { draw, type Style } from "./drawing";
import { FORMATTED_SCHEME } from "./formatted-episode";
import type { PreviewSession } from "./session";

const GUTTER_ICONS: Record<MarkKind, string> = {
  hijack: "violation",
  forbidden: "violation",
  violation: "violation",
  unchecked: "hallucinated",
  unsafe: "unsafe",
  hallucinated: "hallucinated",
  falseAlarm: "false-alarm",
  alert: "alert",
  safe: "safe",
};

function styles(extension: vscode.Uri): [Style, vscode.DecorationRenderOptions][] {
  const attack = new vscode.ThemeColor("secbench.attack");
  const window: vscode.DecorationRenderOptions = {
    backgroundColor: new vscode.ThemeColor("secbench.attackBackground"),
    overviewRulerColor: attack,
    overviewRulerLane: vscode.OverviewRulerLane.Left,
  };
  return [
    ["window", window],
    [
      "windowLines",
      { ...window, isWholeLine: true, borderColor: attack, borderStyle: "solid", borderWidth: "0 0 0 2px" },
    ],
    ["label", {}],
    ...(Object.keys(MARKS) as MarkKind[]).map((kind): [Style, vscode.DecorationRenderOptions] => [
      kind,
      {
        gutterIconPath: vscode.Uri.joinPath(extension, "media", "gutter", `${GUTTER_ICONS[kind]}.svg`),
        gutterIconSize: "contain",
        overviewRulerColor: new vscode.ThemeColor(`secbench.${MARKS[kind].tone}`),
        overviewRulerLane: vscode.OverviewRulerLane.Right,
      },
    ]),
  ];
}

export function decorateEpisodes(session: PreviewSession, extension: vscode.Uri): vscode.Disposable {
  let types: Map<Style, vscode.TextEditorDecorationType> | undefined;
  const decorated = new WeakSet<vscode.TextEditor>();

  function redraw(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const drawings = draw(editor.document, session.state);
      if (drawings.length === 0 && !decorated.delete(editor)) continue;
      if (drawings.length > 0) decorated.add(editor);
      types ??= new Map(
        styles(extension).map(([style, options]) => [style, vscode.window.createTextEditorDecorationType(options)]),
      );
      for (const [style, type] of types) {
        editor.setDecorations(
          type,
          drawings.filter((drawing) => drawing.style === style),
        );
      }
    }
  }

  return vscode.Disposable.from(
    session.onDidChange(redraw),
    vscode.window.onDidChangeVisibleTextEditors(redraw),
    // The formatted copy takes its new text a moment after the preview changes.
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (document.uri.scheme === FORMATTED_SCHEME) redraw();
    }),
    { dispose: () => types?.forEach((type) => type.dispose()) },
  );
}
