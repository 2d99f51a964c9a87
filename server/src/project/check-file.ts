import { isEpisode } from "../model/episode/episode";
import { parseDocument, type JsonDocument } from "../json/document";
import { LIMITS, tooLarge } from "../base/limits";
import { checkFormat } from "../json/schema";
import type { BindingQuery } from "../model/overlay/binding";
import { SCHEMA_FAMILY, declaresOverlay, hasOverlayName, overlayFormat } from "../model/overlay/overlay";
import { checkEpisode, checkOverlay, type CheckedOverlay } from "../rules/check";
import { crashFinding, fileFinding, unreadable, type Finding } from "../rules/rule";
import { Unreadable, decode } from "../io/files";
import { relativePath } from "../io/paths";
import type { Repository } from "./repository";
import { finish, type Steps } from "../base/steps";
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

/** Checks a text as the overlay at `file`, whatever is stored there. */
export function checkOverlayText(workspace: Workspace, file: string, document: JsonDocument): OverlayFile {
  const repository = workspace.repositoryOf(file);
  const { config, taxonomy } = repository;
  const bind = (query: BindingQuery) => finish(workspace.bind(file, query));
  const { findings, draft, valid, binding } = checkOverlay(
    document,
    { config, taxonomy, bind },
    levelsFor(repository, file),
  );
  return { kind: "overlay", file, repository, document, findings, draft, valid, binding };
}

const holds = (bytes: Uint8Array, text: string) =>
  Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).includes(text);

function readAndCheck(
  workspace: Workspace,
  file: string,
  repository: Repository,
  isNamed: boolean,
): CheckedFile | undefined {
  const hasName = hasOverlayName(file);
  const bytes = workspace.files.read(file, hasName ? LIMITS.overlayBytes : LIMITS.episodeBytes);
  const mayBeOverlay = hasName || holds(bytes, SCHEMA_FAMILY);
  const mayBeEpisode = isNamed && holds(bytes, '"initial_state"');
  if (!mayBeOverlay && !isNamed) return undefined;
  const text = decode(bytes);
  if (!mayBeOverlay && !mayBeEpisode) return undefined;

  const document = parseDocument(text);
  if (hasName || declaresOverlay(document.value) || (mayBeOverlay && document.tooDeep)) {
    if (bytes.length > LIMITS.overlayBytes)
      return failed(file, repository, true, unreadableFinding(tooLarge(LIMITS.overlayBytes)));
    return checkOverlayText(workspace, file, document);
  }
  // A missing bracket can bury `dialogue`, and a half-typed episode still wants its findings.
  const isBrokenEpisode = (document.tooDeep || document.errors.length > 0) && text.includes('"dialogue"');
  if (!mayBeEpisode || !(isEpisode(document.value) || isBrokenEpisode)) return undefined;
  return { kind: "episode", file, repository, document, findings: checkEpisode(document, levelsFor(repository, file)) };
}

/**
 * Checks one `.json` file for either front; undefined for a file that is none of ours. Episodes are checked only when
 * `isNamed`: open in the editor, or given on the command line.
 */
export function checkFile(workspace: Workspace, file: string, isNamed: boolean): CheckedFile | undefined {
  const repository = workspace.repositoryOf(file);
  const setupFile = repository.setupFiles.find((each) => each.file === file);
  if (setupFile) return { ...setupFile, repository };
  try {
    return readAndCheck(workspace, file, repository, isNamed);
  } catch (error) {
    const hasName = hasOverlayName(file);
    if (!(error instanceof Unreadable))
      return failed(file, repository, hasName, crashFinding("Reading the file or its episode", error));
    return hasName || isNamed ? failed(file, repository, hasName, unreadableFinding(error.message)) : undefined;
  }
}

/** Does the slow part of checking an overlay, a search for its episode, so that `checkFile` then returns at once. */
export function* prepareCheck(workspace: Workspace, file: string, text: string): Steps<void> {
  if (text.length > LIMITS.overlayBytes || !(hasOverlayName(file) || text.includes(SCHEMA_FAMILY))) return;
  const reference = checkFormat(overlayFormat, parseDocument(text).value).draft.episode_ref;
  if (reference && (reference.path ?? reference.source_hash)) yield* workspace.bind(file, reference);
}
