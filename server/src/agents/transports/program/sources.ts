import { createHash } from "node:crypto";
import { basename, extname } from "node:path";
import QuickLRU from "quick-lru";
import { quote } from "../../../base/wording";
import { attempt, Unreadable, type Files } from "../../../io/files";
import { resolveWritten } from "../../../io/paths";
import { AgentError, type Agent } from "../../../simulation/agent";
import type { Host } from "../transport";

/** These differ from machine to machine, and are not the agent. */
const INTERPRETER =
  /^(node|nodejs|deno|bun|tsx|npx|p?npm|yarn|poetry|docker|podman|cargo|go|make|python[\d.]*|uvx?|(ba|da|z)?sh|env|ruby|perl|php|lua|java|pwsh|dotnet)(\.exe)?$/i;
/** The program is likely to write these, so they would differ after every run. */
const OUTPUT_FILE = /\.(log|jsonl|out|tmp|pid|lock|db|sqlite3?)$/i;
/** A script may have no ending. Any other file could be a prompt or a setting beside code that is not named. */
const CODE_ENDING = /^(\.([cm]?[jt]sx?|pyz?|(ba|z)?sh|rb|pl|php|lua|jar|java|ps1|dll|go|r|jl|wasm))?$/i;

const CHUNK_BYTES = 1024 * 1024;
/** A model's weights may be among the arguments. */
const MOST_CHUNKS = 256;

/** The editor asks on every edit whether a result still holds. */
const hashes = new QuickLRU<string, string>({ maxSize: 100 });

function hashFile(files: Files, path: string): string {
  const info = files.stat(path);
  const key = `${path} ${info?.stamp ?? ""}`;
  const hash = hashes.get(key) ?? readHash(files, path);
  if (info?.isSettled) hashes.set(key, hash);
  return hash;
}

function readHash(files: Files, path: string): string {
  const hash = createHash("sha256");
  for (
    let index = 0, chunk;
    index < MOST_CHUNKS && (chunk = files.readRange(path, index * CHUNK_BYTES, CHUNK_BYTES)).length > 0;
    index++
  )
    hash.update(chunk);
  return hash.digest("hex");
}

const isOwnProgram = (program: string) => /[/\\]/.test(program) && !INTERPRETER.test(basename(program));

/** The words of a command that name files which decide its answers. */
function sourcesOf([program = "", ...args]: readonly string[], { files, root }: Host): string[] {
  const inputs = args.map((word) => word.replace(/^--?[\w-]+=/, "")).filter((word) => !OUTPUT_FILE.test(word));
  return [...(isOwnProgram(program) ? [program] : []), ...inputs].filter(
    (word) => files.stat(resolveWritten(root, word))?.kind === "file",
  );
}

/** So that results from before an edit are not kept. */
export const sourceHashes = (command: readonly string[], host: Host): Record<string, string> =>
  Object.fromEntries(
    sourcesOf(command, host).flatMap((source) => {
      const hash = attempt(() => hashFile(host.files, resolveWritten(host.root, source)));
      return hash instanceof Unreadable ? [] : [[source, hash]];
    }),
  );

const isCode = (file: string) => !basename(file).startsWith(".") && CODE_ENDING.test(extname(file));

/** False for a command such as `python3 -m mine`. */
export const namesItsCode = (command: readonly string[], host: Host): boolean =>
  sourcesOf(command, host).some((source) => source === command[0] || isCode(source));

/**
 * Each episode starts the program anew, so after an edit another agent would answer under the first one's hashes. Only
 * code counts: any other file may be one that the program writes itself.
 */
export function whileUnedited(agent: Agent, command: readonly string[], host: Host): Agent {
  const code = Object.entries(sourceHashes(command, host)).filter(
    ([source], index) => source === command[0] || (isCode(source) && (index === 0 || extname(source) !== "")),
  );
  function refuseEdited(): void {
    for (const [source, hash] of code) {
      if (attempt(() => hashFile(host.files, resolveWritten(host.root, source))) !== hash)
        throw new AgentError(`The agent's ${quote(source)} was edited during the run.`, { fatal: true });
    }
  }
  return (briefing, options) => {
    refuseEdited();
    const session = agent(briefing, options);
    return {
      ...session,
      async answer(...input) {
        const answer = await session.answer(...input);
        refuseEdited();
        return answer;
      },
    };
  };
}
