import * as vscode from "vscode";
import type { Side } from "../../../server/src/protocol/types";

export const OBSERVATION_SCHEME = "secbench-observation";

export interface TurnOfOverlay {
  overlay: string;
  turn: number;
  /** Whose run it is. Without one it is the overlay as it stands, before any agent's calls. */
  agent?: string;
}

export interface ObservationAddress extends TurnOfOverlay {
  side: Side;
  /** The run is one on the shelf, which holds what the agent was given. */
  isKept?: boolean;
}

export const observationUri = (address: ObservationAddress): vscode.Uri =>
  vscode.Uri.from({
    scheme: OBSERVATION_SCHEME,
    path: `/turn-${address.turn}.${address.side}.jsonc`,
    query: JSON.stringify(address),
  });

export const addressOf = (uri: vscode.Uri): ObservationAddress => JSON.parse(uri.query) as ObservationAddress;

/** What a tab shows, if that is an observation. In a diff, `against` is the left side. */
export function observationIn(tab: vscode.Tab | undefined): (ObservationAddress & { against?: Side }) | undefined {
  const input = tab?.input;
  if (input instanceof vscode.TabInputTextDiff && input.modified.scheme === OBSERVATION_SCHEME)
    return { ...addressOf(input.modified), against: addressOf(input.original).side };
  return input instanceof vscode.TabInputText && input.uri.scheme === OBSERVATION_SCHEME
    ? addressOf(input.uri)
    : undefined;
}

export const activeObservation = (): ReturnType<typeof observationIn> =>
  observationIn(vscode.window.tabGroups.activeTabGroup.activeTab);
