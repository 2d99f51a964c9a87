/** Anything shorter is a placeholder such as `ollama`, and may well be an ordinary word of a reply. */
export const SHORTEST_SECRET = 8;

export const redact = (text: string, secrets: readonly string[]): string =>
  secrets.reduce((rest, secret) => rest.replaceAll(secret, "[redacted]"), text);

/** The values of the environment variables that are named like secrets. */
export const environmentSecrets = (): string[] =>
  Object.entries(process.env).flatMap(([name, value = ""]) =>
    /(^|_)(API)?(KEY|TOKEN|SECRET|PASSWORD)$/i.test(name) && value.trim().length >= SHORTEST_SECRET ? value.trim() : [],
  );
