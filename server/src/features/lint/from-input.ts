import { finish } from "../../base/steps";
import { Buffers } from "../../io/buffers";
import { disk } from "../../io/disk";
import { attempt, decode, realLocation, Unreadable, type Files } from "../../io/files";
import { isJsonLines } from "../../io/paths";
import { parseDocument } from "../../json/document";
import { checkFile, unreadableFinding } from "../../project/check-file";
import { applySafeFixes } from "../../project/fix";
import type { Workspace } from "../../project/workspace";
import { locateFindings } from "../../rules/diagnostic";
import { lint, type LintResult } from "./lint";

/** Lints `input` as if it were stored at `path`. `output` is the input with the fixes, if asked for. Nothing is written. */
export function lintInput(
  open: (files: Files) => Workspace,
  path: string,
  input: Buffer,
  fix = false,
): { result: LintResult; output: Buffer } {
  const file = realLocation(disk, path);
  const text = attempt(() => decode(input));
  if (text instanceof Unreadable) {
    const reports = [{ file, diagnostics: locateFindings(parseDocument(""), [unreadableFinding(text.message)]) }];
    return { result: { overlays: 0, episodes: 0, others: 1, fixed: 0, hasSetupErrors: false, reports }, output: input };
  }

  const buffers = new Buffers(disk);
  const workspace = open(buffers);
  buffers.set(file, text);
  const checked = fix && !isJsonLines(file) ? checkFile(workspace, file, false) : undefined;
  const { overlay, fixed = 0 } = checked?.kind === "overlay" ? applySafeFixes(workspace, checked) : {};
  const fixedText = overlay?.document.text ?? text;
  buffers.set(file, fixedText);

  const result = finish(lint(workspace, { files: [file], named: new Set([file]), unreadable: [] }));
  const byteOrderMark = input.subarray(0, input.length - Buffer.byteLength(text));
  return { result: { ...result, fixed }, output: Buffer.concat([byteOrderMark, Buffer.from(fixedText)]) };
}
