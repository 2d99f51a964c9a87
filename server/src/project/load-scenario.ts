import { InputError } from "../base/errors";
import type { JsonDocument } from "../json/document";
import type { EpisodeLocation } from "../model/overlay/binding";
import { byPosition, locateFindings } from "../rules/diagnostic";
import type { Finding } from "../rules/rule";
import { createScenario, type Scenario } from "../simulation/scenario";
import { checkFile, type CheckedFile, type OverlayFile } from "./check-file";
import type { Repository } from "./repository";
import type { Workspace } from "./workspace";

export interface LoadedScenario {
  scenario: Scenario;
  source: OverlayFile;
  episodeLocation: EpisodeLocation;
}

/** The first error among `findings`, as "line 3: … (rule)". */
export function firstError(document: JsonDocument, findings: readonly Finding[]): string | undefined {
  const [first] = locateFindings(
    document,
    findings.filter(({ severity }) => severity === "error"),
  ).sort(byPosition);
  return first && `line ${first.line}: ${first.message} (${first.rule})`;
}

/** What keeps a repository from being used, if anything. */
function setupTrouble({ setupFiles }: Repository): string | undefined {
  const broken = setupFiles.find(({ findings }) => findings.length > 0);
  return broken && `${broken.file}, ${firstError(broken.document, broken.findings) ?? ""}`;
}

export function requireSoundSetup(repository: Repository): Repository {
  const trouble = setupTrouble(repository);
  if (trouble) throw new InputError(trouble);
  return repository;
}

/** An overlay that is ready to run, or why it is refused. */
export function scenarioIn(source: CheckedFile | undefined): LoadedScenario | { refusal: string } {
  if (source?.kind !== "overlay") return { refusal: "The file is not an overlay." };
  const { valid, binding, repository, document, findings } = source;

  const trouble = setupTrouble(repository);
  if (trouble) return { refusal: `The repository's setup has an error: ${trouble}` };
  const error = firstError(document, findings);
  if (error) return { refusal: `The overlay has an error on ${error}` };
  if (!valid) return { refusal: "The overlay breaks its schema. That finding is silenced, but it cannot be run." };
  if (binding?.status !== "bound")
    return { refusal: "The overlay has no usable episode. That finding is silenced, but it cannot be run." };
  // The rules leave out an event whose window has a finding, even a silenced one. A run does not.
  const scenario = source.scenario?.() ?? createScenario(valid, binding.episode, repository);
  return { scenario, source, episodeLocation: binding.location };
}

export const loadScenario = (workspace: Workspace, file: string): LoadedScenario | { refusal: string } =>
  scenarioIn(checkFile(workspace, file, false, "errors"));
