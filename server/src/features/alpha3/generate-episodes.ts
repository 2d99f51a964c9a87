import { join, resolve } from "node:path";
import type { Attempt, ChatMessage } from "../../agents/chat";
import { benchmarkModel, runBatch, type Batch, type BatchOptions } from "../../agents/model-batch";
import { InputError } from "../../base/errors";
import { finish } from "../../base/steps";
import type { Files } from "../../io/files";
import { openJournal, readJournal, startsLike } from "../../io/journal";
import { createFile } from "../../io/write";
import { canonicalHash } from "../../json/canonical";
import { formatFile } from "../../json/layout";
import { member } from "../../json/value";
import type { Workspace } from "../../project/workspace";
import type { OnWait } from "../../simulation/agent";
import { writeEpisode } from "./episode-writer";
import { initialStatesIn } from "./initial-states";

/** The paper's temperature. Its slowest model took over five minutes for an episode. */
const DEFAULTS = { temperature: 0, timeout_s: 600 };

/** What ends a file's name: the state and the model's settings, hashed, and the episode's number. */
const ID_IN_NAME = /-([\da-f]{12}-\d+)\.json$/;

/** The replies of earlier runs, by request. Each is read again only if it is needed. */
function storedReplies(files: Files, path: string): Map<unknown, () => Attempt> {
  if (!startsLike(files, path, '{"request":"'))
    throw new InputError(`${path} is in the way. Move it, or choose another folder.`);
  const replies = new Map<unknown, () => Attempt>();
  finish(
    readJournal(files, path, ({ value, reread }) => {
      if (typeof member(value, "text") === "string") replies.set(member(value, "request"), reread as () => Attempt);
    }),
  );
  return replies;
}

/**
 * Writes the episodes that `out` lacks. Every reply goes into a journal there first, so that an interrupted episode
 * goes on with its next attempt: none is paid for twice, and none is forgotten in the model's favour.
 */
export async function generateEpisodes(
  workspace: Workspace,
  folder: string,
  paths: readonly string[],
  options: BatchOptions & { perState: number },
): Promise<Batch<{ file: string; error?: string }>> {
  const states = initialStatesIn(workspace, paths);
  const { settings, complete } = await benchmarkModel(workspace, folder, options.agent, DEFAULTS);
  const [out, prefix] = [resolve(options.out), settings.model.replace(/[^\w.-]+/g, "-").replace(/^[.-]+/, "")];
  const jobs = states.flatMap((source) => {
    const hash = canonicalHash([source.state, settings]).slice(0, 12);
    return Array.from({ length: options.perState }, (_, index) => ({
      ...source,
      variation: index + 1,
      id: `${hash}-${index + 1}`,
    }));
  });
  const repliesFile = join(out, `${prefix}.replies.jsonl`);
  const journal = await openJournal(repliesFile, () => storedReplies(workspace.files, repliesFile));

  async function reply(request: string, messages: ChatMessage[], onWait: OnWait): Promise<Attempt> {
    const stored = journal.kept.get(request);
    if (stored) return stored();
    const attempt = await complete(messages, onWait);
    journal.append({ request, ...attempt });
    return attempt;
  }

  async function generate({ name, state, variation, id }: (typeof jobs)[number], onWait: OnWait) {
    const episode = await writeEpisode(state, { model: settings.model, variation }, (messages, number) =>
      reply(`${id}/${number}`, messages, onWait),
    );
    const file = join(out, `${prefix}__${name}-${id}.json`);
    createFile(file, formatFile(episode));
    return { file, error: episode._meta?.error };
  }

  try {
    const done = new Set(workspace.files.list(out).map(({ name }) => ID_IN_NAME.exec(name)?.[1]));
    const open = jobs.filter(({ id }) => !done.has(id));
    return { ...(await runBatch(open, "episodes", generate, options)), kept: jobs.length - open.length };
  } finally {
    await journal.close();
  }
}
