import { InputError } from "../../../base/errors";
import { canonicalHash } from "../../../json/canonical";
import { endpointOf, type OpenAiSettings } from "../settings";

const SECRET_HEADER = /auth|key|token|secret|cookie|password/i;

/** The variables that `headers` reads. */
export const headerVariables = ({ headers = {} }: OpenAiSettings): string[] =>
  Object.values(headers).flatMap((value) => (typeof value === "string" ? [] : value.env));

/** A header can pick a gateway's route, so those that are no secret belong to the agent's identity. */
export function identifyHeaders({ headers = {} }: OpenAiSettings): string | undefined {
  const open = Object.entries(headers).filter(
    ([name, value]) => typeof value === "string" && !SECRET_HEADER.test(name),
  );
  return open.length === 0
    ? undefined
    : canonicalHash(Object.fromEntries(open.map(([name, value]) => [name.toLowerCase(), value])));
}

function fromEnvironment(name: string, variable: string): string {
  const value = process.env[variable]?.trim();
  if (!value) throw new InputError(`The header ${name} is read from ${variable}, which is not set.`);
  if (!/^[ -~]+$/.test(value)) throw new InputError(`${variable} holds a line break or a non-ASCII character.`);
  return value;
}

/** Azure takes a key in `api-key`, and only a token, which is a JWT, as a bearer. */
const isAzureKey = ({ base_url }: OpenAiSettings, key: string) =>
  base_url.includes("?api-version=") && !key.startsWith("eyJ");

/** What every request is sent with, and the values in it that must not be shown. */
export function headersOf(
  settings: OpenAiSettings,
  key: string | undefined,
): { headers: Record<string, string>; secrets: string[] } {
  if (key && !/^[!-~]+$/.test(key))
    throw new InputError(`The key for ${endpointOf(settings)} holds a space, a line break or a non-ASCII character.`);
  const secrets = key ? [key] : [];
  const headers: Record<string, string> = {
    accept: "application/json",
    "content-type": "application/json",
    "user-agent": "secbench-studio",
    ...(key && { authorization: `Bearer ${key}` }),
    ...(key && isAzureKey(settings, key) && { "api-key": key }),
  };
  for (const [name, given] of Object.entries(settings.headers ?? {})) {
    const isWritten = typeof given === "string";
    const value = isWritten ? given : fromEnvironment(name, given.env);
    headers[name.toLowerCase()] = isWritten ? value : (given.prefix ?? "") + value;
    // An endpoint may echo a token without its scheme.
    if (!isWritten || SECRET_HEADER.test(name)) secrets.push(value.replace(/^(Bearer|Basic|Token) +(?=\S)/i, ""));
  }
  return { headers, secrets };
}
