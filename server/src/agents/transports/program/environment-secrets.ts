const SECRET_NAME =
  /(KEY|TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIAL|AUTHORIZATION|COOKIE|SSHPASS)S?\d*(_|$)|_(PWD|PASS|PAT|AUTH)$/i;
/** These say where a secret is kept, which an error message needs to show. */
const PLACE_NAME = /_(FILE|PATH|DIR|URL|SOCK)$/i;
/** Whoever knows a webhook's address may call it. */
const WEBHOOK_NAME = /WEBHOOK(_URL)?$/i;
/** What a switch such as `USE_AUTH` holds. Taking it out would only garble a message. */
const SETTING = /^(.{0,3}|true|false|none)$/i;

/** Secrets that are a part of a value, whatever the variable is called. */
const SECRET_PARTS = [
  // A password in an address, or a token in place of its user.
  /:\/\/[^/:@\s]*:([^/@\s]+)@/g,
  /:\/\/([^/:@\s]{16,})(?::[^/@\s]*)?@/g,
  // In a query or a connection string.
  /(?:password|pwd|key|secret|token|[?&]sig)=([^;&\s]+)/gi,
  /^(?:bearer|basic) +(\S{8,})$/gi,
];

const isSecretName = (name: string) => (SECRET_NAME.test(name) && !PLACE_NAME.test(name)) || WEBHOOK_NAME.test(name);

/** What a program inherits and must not show: variables that are named like secrets or are among `keyVariables`, and the secret parts of any. */
export const environmentSecrets = (keyVariables: readonly string[] = []): string[] =>
  Object.entries(process.env)
    .flatMap(([name, value = ""]) => [
      ...(keyVariables.includes(name) || isSecretName(name) ? [value.trim()] : []),
      ...SECRET_PARTS.flatMap((pattern) => Array.from(value.matchAll(pattern), ([, part = ""]) => part)),
    ])
    .filter((value) => !SETTING.test(value));
