import { memoizedWeakly } from "../../../base/collections";
import { InputError } from "../../../base/errors";
import { LIMITS } from "../../../base/limits";
import { quote } from "../../../base/wording";
import { readNamed, readText } from "../../../io/files";
import { resolveWritten } from "../../../io/paths";
import type { OpenAiSettings } from "../settings";
import type { Host } from "../transport";

const FILE_NAME = /^\S+\.[a-z]\w{0,7}$/i;

function read({ system_prompt: given }: OpenAiSettings, { files, root }: Host): string | undefined {
  if (typeof given === "string" && FILE_NAME.test(given))
    throw new InputError(
      `The system_prompt ${quote(given)} would be sent as it stands. To send that file, write {"file": ${quote(given)}}.`,
    );
  if (typeof given !== "object") return given;
  const file = resolveWritten(root, given.file);
  // A checkout with other line ends holds the same agent.
  const text = readNamed(file, () => readText(files, file, LIMITS.overlayBytes))
    .replaceAll("\r\n", "\n")
    .trim();
  if (text === "") throw new InputError(`The system prompt ${file} is empty.`);
  return text;
}

const readOnce = memoizedWeakly((host: Host) => memoizedWeakly((settings: OpenAiSettings) => read(settings, host)));

/** The user's system prompt. Its file is read once, so that an edit during a run cannot change who the agent is. */
export const ownPromptOf = (settings: OpenAiSettings, host: Host): string | undefined => readOnce(host)(settings);
