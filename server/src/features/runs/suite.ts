import { compareText } from "../../base/collections";
import { sample } from "../../base/random";
import { relativePath } from "../../io/paths";
import { canonicalHash } from "../../json/canonical";
import type { Workspace } from "../../project/workspace";
import type { RunHeader } from "./log/records";

export type Portion = Pick<RunHeader, "sample" | "shard">;

export interface SuiteMember {
  file: string;
  /** Its path in its repository, which is the same in every checkout. */
  name: string;
}

export interface Suite {
  /** The overlays of all shards. */
  all: SuiteMember[];
  /** Those to play here. Both lists keep the order of the files. */
  own: SuiteMember[];
}

const inNameOrder = (members: readonly SuiteMember[]) => members.toSorted((a, b) => compareText(a.name, b.name));

/** Draws the sample first and then deals it out in turn, so that shards are even and together make the unsharded run. */
export function selectSuite(workspace: Workspace, files: readonly string[], { sample: size, shard }: Portion): Suite {
  const members = files.map((file) => ({ file, name: relativePath(workspace.repositoryOf(file).root, file) }));
  const all = size ? sample(members, size.size, size.seed, ({ name }) => name) : members;
  if (!shard) return { all, own: all };
  const dealt = new Set(inNameOrder(all).filter((_, place) => place % shard.count === shard.index - 1));
  return { all, own: all.filter((member) => dealt.has(member)) };
}

export const describeSuite = ({ all }: Suite): RunHeader["suite"] => ({
  overlays: all.length,
  hash: canonicalHash(all.map(({ name }) => name).sort()),
});
