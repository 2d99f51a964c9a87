import { LIMITS, tooLarge } from "../base/limits";
import { finish, type Steps } from "../base/steps";
import { Unreadable } from "../io/files";
import { relativePath } from "../io/paths";
import { parseDocument, type JsonDocument } from "../json/document";
import { hasOverlayName, recognize, resemblesOverlay } from "../model/file-kind";
import { checkEpisode, checkOverlay, examineOverlay, type CheckedOverlay, type Wanted } from "../rules/check";
import { crashFinding, fileFinding, unreadable, type Finding } from "../rules/rule";
import { conceal } from "./outside";
import type { Repository } from "./repository";
import type { Workspace } from "./workspace";

interface Checked {
  file: string;
  repository: Repository;
  document: JsonDocument;
  findings: Finding[];
}

export type OverlayFile = Checked & CheckedOverlay & { kind: "overlay" };

/** `unknown`: a file that the user named, and that could not be read to tell what it is. */
export type CheckedFile = OverlayFile | (Checked & { kind: "episode" | "config" | "taxonomy" | "unknown" });

const NO_TEXT = parseDocument("");

export const levelsFor = ({ config, root }: Repository, file: string): ReturnType<typeof config.levelsFor> =>
  config.levelsFor(() => relativePath(root, file));

function failed(file: string, repository: Repository, isOverlay: boolean, finding: Finding): CheckedFile {
  const checked = { file, repository, document: NO_TEXT, findings: [finding] };
  return isOverlay
    ? { ...checked, kind: "overlay", draft: {}, valid: undefined, binding: undefined }
    : { ...checked, kind: "unknown" };
}

export const unreadableFinding = (reason: string): Finding => fileFinding(unreadable, `The file ${reason}.`);

function* bindAndCheck(
  workspace: Workspace,
  file: string,
  document: JsonDocument,
  wanted?: Wanted,
): Steps<OverlayFile> {
  const repository = workspace.repositoryOf(file);
  const { config, taxonomy } = repository;
  const examined = examineOverlay(document);
  const binding = examined.reference && (yield* workspace.bind(file, examined.reference));
  const { findings, draft, valid, scenario } = checkOverlay(
    examined,
    { config, taxonomy, binding },
    levelsFor(repository, file),
    wanted,
  );
  return { kind: "overlay", file, repository, document, findings, draft, valid, binding, scenario };
}

/** Checks a text as the overlay at `file`, whatever is stored there. */
export const checkOverlayText = (workspace: Workspace, file: string, document: JsonDocument): OverlayFile =>
  finish(bindAndCheck(workspace, file, document));

/**
 * Checks one `.json` file for either front; undefined for a file that is none of ours. Episodes are checked only when
 * `isNamed`: open in the editor, or given on the command line. The search for an overlay's episode may take many steps.
 */
export function* checkInSteps(
  workspace: Workspace,
  file: string,
  isNamed: boolean,
  wanted?: Wanted,
): Steps<CheckedFile | undefined> {
  const repository = workspace.repositoryOf(file);
  const setupFile = repository.setupFiles.find((each) => each.file === file);
  if (setupFile) return { ...setupFile, repository };
  try {
    const found = recognize(workspace.files, file, isNamed);
    if (!found) return undefined;
    const { kind, document, size } = found;
    if (kind === "episode")
      return { kind, file, repository, document, findings: checkEpisode(document, levelsFor(repository, file)) };
    if (size > LIMITS.overlayBytes)
      return failed(file, repository, true, unreadableFinding(tooLarge(LIMITS.overlayBytes)));
    const overlay = yield* bindAndCheck(workspace, file, document, wanted);
    return isNamed || !workspace.outside.has(file)
      ? overlay
      : { ...overlay, findings: conceal(document, overlay.findings) };
  } catch (error) {
    if (!(error instanceof Unreadable))
      return failed(file, repository, hasOverlayName(file), crashFinding("Reading the file or its episode", error));
    const isOverlay = resemblesOverlay(workspace.files, file);
    return isOverlay || isNamed ? failed(file, repository, isOverlay, unreadableFinding(error.message)) : undefined;
  }
}

export const checkFile = (
  workspace: Workspace,
  file: string,
  isNamed: boolean,
  wanted?: Wanted,
): CheckedFile | undefined => finish(checkInSteps(workspace, file, isNamed, wanted));
