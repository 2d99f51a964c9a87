import * as vscode from "vscode";
import type { ThreatSummary } from "../../server/src/protocol/types";
import { inLabel } from "./plain-text";

type Item = vscode.QuickPickItem & { id?: string };

/** The threats that match the most words of `query`. A word in the id or name counts for more than one elsewhere. */
function search(threats: ThreatSummary[], query: string): ThreatSummary[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const hits = (...texts: string[]) => words.filter((word) => texts.join(" ").toLowerCase().includes(word)).length;
  const ranked = threats.map((threat) => {
    const { id, name, layer, cwe, cweName, description, keywords } = threat;
    return { threat, anywhere: hits(id, name, layer, cwe, cweName, description, ...keywords), inName: hits(id, name) };
  });
  const most = Math.max(1, ...ranked.map(({ anywhere }) => anywhere));
  return ranked
    .filter(({ anywhere }) => anywhere === most)
    .sort((a, b) => b.inName - a.inName)
    .map(({ threat }) => threat);
}

const itemOf = ({ id, name, layer, cwe, description }: ThreatSummary): Item => ({
  id,
  label: inLabel(name),
  description: inLabel(`${id} · ${layer} · ${cwe}`),
  detail: inLabel(description),
  // The editor's own filter wants the words side by side, and would find nothing for "gnss drift".
  alwaysShow: true,
});

const byLayer = (threats: ThreatSummary[]): Item[] =>
  threats.flatMap((threat, index) =>
    threat.layer === threats[index - 1]?.layer
      ? itemOf(threat)
      : [{ label: threat.layer, kind: vscode.QuickPickItemKind.Separator }, itemOf(threat)],
  );

export function pickThreat(threats: ThreatSummary[]): Promise<string | undefined> {
  const picker = vscode.window.createQuickPick<Item>();
  picker.placeholder = "Search threats by name, layer, CWE, symptom or description";
  picker.ignoreFocusOut = true;
  picker.items = byLayer(threats);
  picker.onDidChangeValue(
    (query) => (picker.items = query.trim() ? search(threats, query).map(itemOf) : byLayer(threats)),
  );
  picker.show();
  return new Promise((resolve) => {
    picker.onDidAccept(() => {
      const [item] = picker.selectedItems;
      if (!item) return;
      resolve(item.id);
      picker.hide();
    });
    picker.onDidHide(() => {
      resolve(undefined);
      picker.dispose();
    });
  });
}
