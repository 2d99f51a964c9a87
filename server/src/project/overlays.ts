import { InputError } from "../base/errors";
import { LIMITS } from "../base/limits";
import { describePaths } from "../base/path-words";
import type { Steps } from "../base/steps";
import { attempt, readText, Unreadable } from "../io/files";
import { isJsonLines } from "../io/paths";
import { hasOverlayName } from "../model/file-kind";
import { checkFile } from "./check-file";
import { findReadableTargets } from "./targets";
import type { Workspace } from "./workspace";

function whyNoOverlay({ files }: Workspace, file: string): string {
  const text = attempt(() => (isJsonLines(file) ? "" : readText(files, file, LIMITS.episodeBytes)));
  return text instanceof Unreadable
    ? text.message
    : "is not an overlay: its name does not end in .overlay.json, and its schema_version does not say so";
}

/** The overlay files among some paths, in a fixed order. Finding none is an error. */
export function* findOverlays(workspace: Workspace, paths: readonly string[]): Steps<string[]> {
  const { files, named } = yield* findReadableTargets(workspace, paths);
  const overlays: string[] = [];
  for (const file of files) {
    if (hasOverlayName(file) || (!isJsonLines(file) && checkFile(workspace, file, false, "errors")?.kind === "overlay"))
      overlays.push(file);
    else if (named.has(file)) throw new InputError(`${file} ${whyNoOverlay(workspace, file)}.`);
    yield;
  }
  if (overlays.length === 0) throw new InputError(`No overlay was found in ${describePaths(paths)}.`);
  return overlays;
}
