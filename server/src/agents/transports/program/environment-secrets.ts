const SECRET_NAME = /(KEY|TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIAL)S?\d*(_|$)|_(PWD|PASS|PAT|AUTH)$/i;
/** These say where a secret is kept, which an error message needs to show. */
const PLACE_NAME = /_(FILE|PATH|DIR|URL|SOCK)$/i;
/** What a switch such as `USE_AUTH` holds. Taking it out would only garble a message. */
const SETTING = /^(.{0,3}|true|false|none)$/i;
const PASSWORD_IN_ADDRESS = /^[a-z][\w+.-]*:\/\/[^/:@]*:([^/@]+)@/i;

/** What a program inherits and must not show: variables that are named like secrets or are among `keyVariables`, and passwords in addresses. */
export const environmentSecrets = (keyVariables: readonly string[] = []): string[] =>
  Object.entries(process.env)
    .map(([name, value = ""]) => {
      const isSecret = keyVariables.includes(name) || (SECRET_NAME.test(name) && !PLACE_NAME.test(name));
      return (isSecret ? value : (PASSWORD_IN_ADDRESS.exec(value)?.[1] ?? "")).trim();
    })
    .filter((value) => !SETTING.test(value));
