import type { Steps } from "../base/steps";
import { attempt, Unreadable } from "../io/files";
import { parseDocument } from "../json/document";
import { isEpisode } from "../model/episode/episode";
import { checkEpisode } from "../rules/check";
import { locateFindings, type Diagnostic } from "../rules/diagnostic";
import { fileFinding, unreadable } from "../rules/rule";
import { levelsFor, unreadableFinding } from "./check-file";
import type { Workspace } from "./workspace";

/** So many lines without an episode, and a file is taken for someone else's. */
const LINES_TO_RECOGNIZE = 20;

/** Checks each episode of a `.jsonl` file, one line at a time. Undefined for a file of something else. */
export function* checkLines(workspace: Workspace, file: string): Steps<Diagnostic[] | undefined> {
  const { episodes, files } = workspace;
  const opened = attempt(() => files.readRange(file, 0, 1));
  if (opened instanceof Unreadable) return locateFindings(parseDocument(""), [unreadableFinding(opened.message)]);
  yield* episodes.lineStarts(file);

  const levels = levelsFor(workspace.repositoryOf(file), file);
  const diagnostics: Diagnostic[] = [];
  let isOurs = false;
  for (const { line = 1 } of episodes.locationsIn(file)) {
    const text = attempt(() => episodes.text({ file, line }));
    if (text === "") continue;
    const document = parseDocument(text instanceof Unreadable ? "" : text);
    isOurs ||= isEpisode(document.value) || (document.errors.length > 0 && episodes.resemblesEpisode({ file, line }));
    if (!isOurs && line >= LINES_TO_RECOGNIZE) return undefined;
    const findings =
      text instanceof Unreadable
        ? [fileFinding(unreadable, `The line ${text.message}.`)]
        : checkEpisode(document, levels);
    for (const diagnostic of locateFindings(document, findings, line)) diagnostics.push(diagnostic);
    yield;
  }
  return isOurs ? diagnostics : undefined;
}
