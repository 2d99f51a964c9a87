import * as vscode from "vscode";
import type { Location, Range } from "../../server/src/protocol/types";

export const toRange = ({ start, end }: Range): vscode.Range =>
  new vscode.Range(start.line, start.character, end.line, end.character);

export const toLocation = ({ uri, range }: Location): vscode.Location =>
  new vscode.Location(vscode.Uri.parse(uri), toRange(range));
