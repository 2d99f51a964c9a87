import { dirname } from "node:path";
import { InputError } from "../../base/errors";
import { relativePath } from "../../io/paths";
import { applyEdits, type Edit } from "../../json/edit";
import { overlayFormat } from "../../model/overlay/overlay";
import { checkOverlayText } from "../../project/check-file";
import { firstError, type LoadedScenario } from "../../project/load-scenario";
import type { Workspace } from "../../project/workspace";
import { disclosureOf, type Disclosure } from "../../simulation/disclosure";
import { createScenario, type Scenario } from "../../simulation/scenario";
import { editsFor, type Knob } from "./knobs";

/** The overlay with another value. Only the schema can refuse it: a range may well start where there is no evidence. */
export function variantOf({ scenario, source }: LoadedScenario, knob: Knob, value: number): Scenario {
  const overlay = applyEdits(source.document, editsFor(knob, value)).value;
  if (overlayFormat.validate(overlay)) return createScenario(overlay, scenario.episode, source.repository);
  throw new InputError(
    `${knob.operator} cannot take ${value}: it ${overlayFormat.validate.errors?.[0]?.message ?? ""}.`,
  );
}

/** The text of that overlay as a file at `file`, which plays as the sweep did. Comments and layout stay. */
export function variantText(
  workspace: Workspace,
  { scenario: { overlay }, source, episodeLocation }: LoadedScenario,
  { knob, value, disclosure, file }: { knob: Knob; value: number; disclosure: Disclosure; file: string },
): { text: string; error: string | undefined } {
  const edits: Edit[] = editsFor(knob, value);
  if (dirname(file) !== dirname(source.file))
    edits.push({ op: "set", path: ["episode_ref", "path"], value: relativePath(dirname(file), episodeLocation.file) });
  if (disclosure !== disclosureOf(overlay))
    edits.push({ op: "set", path: ["evaluation", "disclosure"], value: disclosure });
  const document = applyEdits(source.document, edits);
  return { text: document.text, error: firstError(document, checkOverlayText(workspace, file, document).findings) };
}
