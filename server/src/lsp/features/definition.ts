import type { DefinitionParams, Location } from "vscode-languageserver/node";
import { roleAt } from "../../features/authoring";
import { member, valueAt } from "../../json/value";
import type { Repository } from "../../project/repository";
import type { Session } from "../session";
import { locate, pathAt } from "./locations";

/** The entry that counts is the last, as a later file replaces an earlier one's. */
function ownThreat(session: Session, { setupFiles }: Repository, id: unknown): Location | null {
  for (const { file, kind, document } of setupFiles.toReversed()) {
    const threats = kind === "taxonomy" && member(document.value, "threats");
    const index = Array.isArray(threats) ? threats.findIndex((threat) => member(threat, "id") === id) : -1;
    if (index !== -1) return locate(session, { file }, ["threats", index, "id"]);
  }
  return null;
}

export async function definition(
  session: Session,
  { textDocument, position }: DefinitionParams,
): Promise<Location | null> {
  const view = await session.view(textDocument.uri);
  if (view?.checked.kind !== "overlay") return null;
  const { binding, document, repository } = view.checked;
  const path = pathAt(view, position);
  const [role, value] = [roleAt("overlay", path), valueAt(document.value, path)];

  if (role === "threat") return ownThreat(session, repository, value);
  if (!binding || binding.status === "missing") return null;
  if (path[0] === "episode_ref") return locate(session, binding.location, []);
  if (role !== "turn" || typeof value !== "number" || binding.status !== "bound") return null;
  return binding.episode.data.dialogue[value - 1] ? locate(session, binding.location, ["dialogue", value - 1]) : null;
}
