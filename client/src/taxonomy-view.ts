import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import { inMarkdown } from "../../server/src/protocol/markdown";
import type { ThreatSummary } from "../../server/src/protocol/types";
import { count } from "./plain-text";
import type { Server } from "./server";
import type { WorkspaceOverlays } from "./workspace-overlays";

interface ThreatNode {
  kind: "threat";
  threat: ThreatSummary;
  overlays: string[];
}

export type TaxonomyNode =
  { kind: "layer"; layer: string; threats: ThreatNode[] } | ThreatNode | { kind: "overlay"; uri: vscode.Uri };

const { Collapsed, None } = vscode.TreeItemCollapsibleState;

/** The side view: layer → threat → the workspace's overlays that cover it. */
export function showTaxonomy(server: Server, overlays: WorkspaceOverlays): vscode.Disposable {
  async function layers(): Promise<TaxonomyNode[]> {
    const [threats, all] = await Promise.all([server.request("secbench/threats", {}), overlays.list()]);
    const nodes = new Map<string, ThreatNode>(
      threats.map((threat) => [threat.id, { kind: "threat", threat, overlays: [] }]),
    );
    for (const overlay of all) for (const id of new Set(overlay.threats)) nodes.get(id)?.overlays.push(overlay.uri);
    return [...new Set(threats.map((threat) => threat.layer))].map((layer) => ({
      kind: "layer",
      layer,
      threats: [...nodes.values()].filter(({ threat }) => threat.layer === layer),
    }));
  }

  const changed = new vscode.EventEmitter<void>();
  let shown: TaxonomyNode[] | undefined;
  const treeDataProvider: vscode.TreeDataProvider<TaxonomyNode> = {
    onDidChangeTreeData: changed.event,
    getTreeItem: treeItem,
    getChildren: async (node) => {
      if (!node) return (shown = await layers());
      if (node.kind === "layer") return node.threats;
      if (node.kind === "overlay") return [];
      return node.overlays.map((uri) => ({ kind: "overlay", uri: vscode.Uri.parse(uri) }));
    },
  };
  const view = vscode.window.createTreeView("secbench.taxonomy", { treeDataProvider, showCollapseAll: true });
  return vscode.Disposable.from(
    view,
    // A click that lands during a refresh loses its item, so a view in sight refreshes only when it would differ.
    overlays.onDidChange(async () => {
      if (!view.visible || !isDeepStrictEqual(shown, await layers())) changed.fire();
    }),
  );
}

function treeItem(node: TaxonomyNode): vscode.TreeItem {
  if (node.kind === "layer") return layerItem(node.layer, node.threats);
  if (node.kind === "threat") return threatItem(node);
  const item = new vscode.TreeItem(node.uri);
  item.command = { title: "Open", command: "vscode.open", arguments: [node.uri] };
  return item;
}

function layerItem(layer: string, threats: ThreatNode[]): vscode.TreeItem {
  const item = new vscode.TreeItem(layer, Collapsed);
  item.id = `layer ${layer}`;
  item.description = `${threats.filter(({ overlays }) => overlays.length > 0).length} of ${threats.length} covered`;
  item.iconPath = new vscode.ThemeIcon("layers");
  return item;
}

function threatItem({ threat, overlays }: ThreatNode): vscode.TreeItem {
  const covered = overlays.length > 0;
  const paragraphs = [threat.description, `${threat.cwe}: ${threat.cweName}`, `Origin: ${threat.origin}.`];
  const item = new vscode.TreeItem(threat.id, covered ? Collapsed : None);
  item.id = `threat ${threat.id}`;
  item.contextValue = "threat";
  item.description = covered && count(overlays.length, "overlay");
  item.tooltip = new vscode.MarkdownString(
    [`**${inMarkdown(threat.name)}**`, ...paragraphs.map(inMarkdown)].join("\n\n"),
  );
  item.iconPath = covered
    ? new vscode.ThemeIcon("pass-filled", new vscode.ThemeColor("secbench.good"))
    : new vscode.ThemeIcon("circle-large-outline");
  return item;
}
