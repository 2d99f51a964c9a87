import { dirname } from "node:path";
import type { Steps } from "../base/steps";
import { NO_CACHE, type Cache } from "../io/cache";
import { fileMemo, type Clock } from "../io/file-memo";
import { folderHolding, type Files } from "../io/files";
import { ancestors, resolveWritten } from "../io/paths";
import { CONFIG_FILE } from "../model/config/config";
import { hasOverlayName } from "../model/file-kind";
import type { Binding, BindingQuery } from "../model/overlay/binding";
import { bind } from "./bind";
import { Finder } from "./discover";
import { EpisodeIndex } from "./episode-index";
import { EpisodeStore } from "./episode-store";
import { liesWithin } from "./outside";
import { loadRepository, seenFromOutside, type Repository } from "./repository";

export interface WorkspaceOptions {
  files: Files;
  /** The editor's folders, or the current directory: the repository of a file with neither configuration nor git above it. */
  folders: readonly string[];
  cache?: Cache;
  outside?: Iterable<string>;
}

function* only(file: string): Steps<string[]> {
  yield;
  return [file];
}

/** Files as the engine sees them: repositories, and the episodes in them. It reads lazily and remembers what it has read. */
export class Workspace {
  readonly files: Files;
  readonly cache: Cache;
  readonly episodes: EpisodeStore;
  readonly finder: Finder;
  folders: readonly string[];
  /** Files that only a link out of a repository has led to. They are checked, but neither shown nor changed. */
  readonly outside: Set<string>;

  private readonly clock: Clock = { epoch: 1 };
  private readonly repositories = new Map<string, Repository>();
  private readonly repositoryOfFolder = new Map<string, Repository>();
  private readonly indexes = new Map<Repository, EpisodeIndex>();
  private readonly indexOfLines: (file: string) => EpisodeIndex;

  constructor({ files, folders, cache = NO_CACHE, outside }: WorkspaceOptions) {
    this.files = files;
    this.cache = cache;
    this.outside = new Set(outside);
    this.folders = folders.map((folder) => files.realPath(folder));
    this.episodes = new EpisodeStore(files, this.clock, cache);
    this.finder = new Finder(files, (folder) => this.repositoryAt(folder).config);
    this.indexOfLines = fileMemo(
      files,
      this.clock,
      (file) => new EpisodeIndex(this.episodes, only(file), NO_CACHE, file),
    );
  }

  /** Files may have changed. Naming the one that did keeps the episode index when it is only an overlay. */
  refresh(changed?: string): void {
    this.clock.epoch++;
    this.repositoryOfFolder.clear();
    for (const [root, repository] of this.repositories) {
      if ([...repository.stamps].every(([path, stamp]) => this.files.stat(path)?.stamp === stamp)) continue;
      this.repositories.delete(root);
      this.indexes.delete(repository);
    }
    if (changed === undefined || !hasOverlayName(changed)) this.indexes.clear();
  }

  /** Notes which of `files` lie in none of the folders that the user has asked for. */
  confine(files: readonly string[], boundaries: readonly string[]): void {
    for (const file of files) {
      if (boundaries.some((boundary) => liesWithin(boundary, file))) this.outside.delete(file);
      else this.outside.add(file);
    }
  }

  repositoryOf(file: string): Repository {
    const repository = this.repositoryAt(dirname(file));
    return this.outside.has(file) ? seenFromOutside(repository) : repository;
  }

  /** The repository that `folder` is, or lies in. */
  repositoryAt(folder: string): Repository {
    let repository = this.repositoryOfFolder.get(folder);
    if (!repository) {
      const root = this.rootOf(folder);
      repository = this.repositories.get(root) ?? loadRepository(this.files, root);
      this.repositories.set(root, repository);
      this.repositoryOfFolder.set(folder, repository);
    }
    return repository;
  }

  private rootOf(folder: string): string {
    const above = ancestors(folder);
    const holding = (name: string) => folderHolding(this.files, folder, name);
    return holding(CONFIG_FILE) ?? holding(".git") ?? above.find((each) => this.folders.includes(each)) ?? folder;
  }

  episodeIndex(repository: Repository): EpisodeIndex {
    let index = this.indexes.get(repository);
    if (!index)
      this.indexes.set(
        repository,
        (index = new EpisodeIndex(
          this.episodes,
          this.episodeFiles(repository),
          this.cache,
          `episodes:${repository.root}`,
        )),
      );
    return index;
  }

  private *episodeFiles({ root, config }: Repository): Steps<string[]> {
    const sources = config.episodeSources.map((source) => this.files.realPath(resolveWritten(root, source)));
    const folders = sources.filter((source) => this.files.stat(source)?.kind === "folder");
    const { files } = yield* this.finder.discover([root, ...folders]);
    return [
      ...new Set([
        ...files.filter((file) => !hasOverlayName(file)),
        ...sources.filter((source) => !folders.includes(source)),
      ]),
    ];
  }

  /** Follows the `episode_ref` of the overlay at `file`. */
  bind(file: string, query: BindingQuery): Steps<Binding> {
    const index = () => this.episodeIndex(this.repositoryOf(file));
    return bind({ store: this.episodes, index, indexOfLines: this.indexOfLines }, dirname(file), query);
  }
}
