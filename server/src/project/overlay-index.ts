import { dirname } from "node:path";
import { memoized } from "../base/collections";
import { shared, type Steps } from "../base/steps";
import { attempt, Unreadable, type Files } from "../io/files";
import { isJsonLines, resolveWritten } from "../io/paths";
import { checkFormat } from "../json/schema";
import { recognize, resemblesOverlay } from "../model/file-kind";
import type { BindingQuery, EpisodeLocation } from "../model/overlay/binding";
import { overlayFormat } from "../model/overlay/overlay";
import { episodeName } from "./episode-store";
import type { Workspace } from "./workspace";

/** What the editor needs to know of an overlay that is not open. It is small, as there may be very many. */
export interface IndexedOverlay {
  file: string;
  description: string | undefined;
  reference: BindingQuery;
  /** In plan order. */
  events: { id?: string; type?: string }[];
}

/** Undefined for a file that is no overlay. */
export function indexOverlay(files: Files, file: string): IndexedOverlay | undefined {
  const found = attempt(() => recognize(files, file, false));
  if (!found || (found instanceof Unreadable && !resemblesOverlay(files, file))) return undefined;
  const value = found instanceof Unreadable ? undefined : found.document.value;
  const { description, episode_ref: reference = {}, attack_plan = [] } = checkFormat(overlayFormat, value).draft;
  return { file, description, reference, events: attack_plan.map(({ id, type } = {}) => ({ id, type })) };
}

/** The overlays of the workspace folders. It is built when first asked, and later reads only what has changed. */
export class OverlayIndex {
  private entries = new Map<string, { stamp: string | undefined; overlay: IndexedOverlay | undefined }>();
  private readonly edited = new Set<string>();
  private scan: (() => Steps<void>) | undefined;

  constructor(private readonly workspace: Workspace) {}

  /** One file's content has changed or, without `file`, the set of files may have. */
  invalidate(file?: string): void {
    if (file === undefined) this.scan = undefined;
    else this.edited.add(file);
  }

  *all(): Steps<IndexedOverlay[]> {
    yield* (this.scan ??= shared(this.rescan()))();
    for (const file of this.edited) if (this.entries.has(file)) this.entries.set(file, this.read(file));
    this.edited.clear();
    return [...this.entries.values()].flatMap(({ overlay }) => overlay ?? []);
  }

  /** The overlays whose `episode_ref` leads to `episode`, whether or not the hash still matches. Its file is a real path. */
  *boundTo(episode: EpisodeLocation): Steps<IndexedOverlay[]> {
    const { files, episodes } = this.workspace;
    const hashes = episodes.hashesOf(episode);
    const name = episodeName(episode);
    const isEpisodeFile = memoized((path: string) => files.realPath(path) === episode.file);

    const bound: IndexedOverlay[] = [];
    for (const [position, overlay] of (yield* this.all()).entries()) {
      if (position % 256 === 0) yield;
      const { path, episode_id, source_hash = "" } = overlay.reference;
      if (path !== undefined && !isEpisodeFile(resolveWritten(dirname(overlay.file), path))) continue;
      if (path !== undefined && episode.line === undefined) bound.push(overlay);
      else if (hashes.includes(source_hash.toLowerCase()) || episode_id === name) {
        const binding = yield* this.workspace.bind(overlay.file, overlay.reference);
        if (binding.status === "missing") continue;
        const isCopy = binding.status === "bound" && hashes.includes(binding.episode.hash);
        if (isCopy || (isEpisodeFile(binding.location.file) && binding.location.line === episode.line))
          bound.push(overlay);
      }
    }
    return bound;
  }

  private *rescan(): Steps<void> {
    const { files } = yield* this.workspace.finder.discover(this.workspace.folders);
    const entries: typeof this.entries = new Map();
    for (const file of files) {
      if (!isJsonLines(file)) entries.set(file, this.read(file));
      yield;
    }
    this.entries = entries;
  }

  private read(file: string) {
    const stamp = this.workspace.files.stat(file)?.stamp;
    const known = this.entries.get(file);
    return known && known.stamp === stamp
      ? known
      : { stamp, overlay: stamp === undefined ? undefined : indexOverlay(this.workspace.files, file) };
  }
}
