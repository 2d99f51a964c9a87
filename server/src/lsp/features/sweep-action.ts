import { getLocation } from "jsonc-parser";
import type { CodeAction } from "vscode-languageserver/node";
import { isNumberInPayload } from "../../features/sweep";
import { toPointer } from "../../json/pointer";
import type { SweepTarget } from "../../protocol/types";
import type { Session, View } from "../session";

const TITLE = "Sweep this number to find the agent's limit";

/** Its command is the extension's, so no other client is offered it. */
export function sweepAction({ isOurExtension }: Session, { checked, document }: View, offset: number): CodeAction[] {
  if (!isOurExtension || checked.kind !== "overlay") return [];
  const { path } = getLocation(checked.document.text, offset);
  if (!isNumberInPayload(checked.document.value, path)) return [];
  const target: SweepTarget = { overlay: document.uri, pointer: toPointer(path) };
  return [{ title: TITLE, command: { title: TITLE, command: "secbench.sweep", arguments: [target] } }];
}
