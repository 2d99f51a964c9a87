import { dirname } from "node:path";
import { InputError } from "../../base/errors";
import { sha256 } from "../../base/hash";
import { finish } from "../../base/steps";
import { attempt, decode, Unreadable } from "../../io/files";
import { versionsOf, type Version } from "../../io/git/history";
import { workTreeOf } from "../../io/git/work-tree";
import { canonicalHash } from "../../json/canonical";
import { differences, type ValueDifference } from "../../json/differences";
import { parseDocument } from "../../json/document";
import { applyEdits } from "../../json/edit";
import type { EpisodeLocation } from "../../model/overlay/binding";
import { checkFile, checkOverlayText, type OverlayFile } from "../../project/check-file";
import { saveOverlay } from "../../project/fix";
import { firstError, requireSoundSetup } from "../../project/load-scenario";
import { findOverlays } from "../../project/overlays";
import type { Workspace } from "../../project/workspace";

/** Overlays that were bound to one version of an episode, which now has another. */
export interface Rebinding {
  episode: EpisodeLocation;
  oldHash: string;
  newHash: string;
  overlays: string[];
  /** Set where git's history has the version that was bound. */
  history?: { commit: string; differences: ValueDifference[] };
}

export interface Trouble {
  file: string;
  reason: string;
}

export interface RebindPlan {
  /** How many overlays were looked at. */
  overlays: number;
  rebindings: Rebinding[];
  /** Overlays of which it cannot be told what to bind them to. */
  refused: Trouble[];
}

type Status = { refusal: string } | "current" | Omit<Rebinding, "overlays">;

function statusOf({ document, draft, binding, findings }: OverlayFile): Status {
  const oldHash = draft.episode_ref?.source_hash?.toLowerCase();
  if (binding?.status === "missing") return { refusal: binding.reason };
  if (binding?.status === "invalid") return { refusal: `Its episode ${binding.name} ${binding.reason}.` };
  if (binding?.hashMatches) return "current";
  if (!binding || oldHash === undefined || document.errors.length > 0 || document.duplicateKeys().length > 0)
    return { refusal: `Mend it first: ${firstError(document, findings) ?? "it has no usable episode_ref."}` };
  return { episode: binding.location, oldHash, newHash: binding.episode.hash };
}

function readOverlay(workspace: Workspace, file: string): OverlayFile {
  const checked = checkFile(workspace, file, false);
  if (checked?.kind !== "overlay") throw new InputError(`${file} is not an overlay.`);
  requireSoundSetup(checked.repository);
  return checked;
}

function findBound(versions: readonly Version[], hash: string): { commit: string; value: unknown } | undefined {
  for (const { commit, read } of versions) {
    const found = attempt(() => {
      const bytes = read();
      const { value } = parseDocument(decode(bytes));
      return canonicalHash(value) === hash || sha256(bytes) === hash ? { commit, value } : undefined;
    });
    if (found && !(found instanceof Unreadable)) return found;
  }
  return undefined;
}

/** Lines of `.jsonl` files go without: each version of such a file may be gigabytes. */
function addHistory({ files, episodes }: Workspace, rebindings: readonly Rebinding[]): void {
  const whole = rebindings.filter(({ episode }) => episode.line === undefined);
  const fileOf = ({ episode }: Rebinding) => files.realPath(episode.file);
  const tops = whole.map((rebinding) => workTreeOf(dirname(fileOf(rebinding))));
  for (const top of new Set(tops)) {
    if (top === undefined) continue;
    const here = whole.filter((_, index) => tops[index] === top);
    const versions = versionsOf(top, here.map(fileOf));
    for (const rebinding of here) {
      const bound = findBound(versions(fileOf(rebinding)), rebinding.oldHash);
      const now = episodes.load(rebinding.episode);
      if (bound && "episode" in now)
        rebinding.history = { commit: bound.commit, differences: differences(bound.value, now.episode.data) };
    }
  }
}

/** What rebinding the overlays among `paths` would do. Nothing is written. */
export function planRebind(workspace: Workspace, paths: readonly string[]): RebindPlan {
  const files = finish(findOverlays(workspace, paths));
  const groups = new Map<string, Rebinding>();
  const refused: Trouble[] = [];
  for (const file of files) {
    const status = statusOf(readOverlay(workspace, file));
    if (status === "current") continue;
    if (workspace.outside.has(file))
      refused.push({ file, reason: "It lies outside the repository. Name it to rebind it." });
    else if ("refusal" in status) refused.push({ file, reason: status.refusal });
    else {
      const key = JSON.stringify(status);
      const group = groups.get(key) ?? { ...status, overlays: [] };
      groups.set(key, group);
      group.overlays.push(file);
    }
  }
  const rebindings = [...groups.values()];
  addHistory(workspace, rebindings);
  return { overlays: files.length, rebindings, refused };
}

/** Writes the hashes that the plan has listed, and no later ones. Returns the overlays that have errors afterwards. */
export function applyRebind(workspace: Workspace, { rebindings }: RebindPlan): Trouble[] {
  return rebindings.flatMap(({ overlays, newHash }) =>
    overlays.flatMap((file) => {
      const overlay = readOverlay(workspace, file);
      const edited = applyEdits(overlay.document, [
        { op: "set", path: ["episode_ref", "source_hash"], value: newHash },
      ]);
      saveOverlay(workspace, overlay, edited.text);
      const reason = firstError(edited, checkOverlayText(workspace, file, edited).findings);
      return reason === undefined ? [] : [{ file, reason }];
    }),
  );
}
