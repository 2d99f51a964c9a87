export const CONFIGURATION = `{
  "ignore": [],
  "rules": {}
}
`;

/** Marks a hook as one that already runs the gate. */
export const GATE = "lint --staged";

/** Quoted for a POSIX shell. */
export const quoted = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;

/** `folder` is the way from the top of the work tree to the overlay repository. Nothing is downloaded: no npx. */
export const hookScript = (folder: string): string => `#!/bin/sh
# Checks the overlays that are about to be committed.
PATH=${folder && `"$PWD"/${quoted(`${folder}/node_modules/.bin`)}:`}"$PWD/node_modules/.bin:$PATH"
if ! command -v secbench >/dev/null; then
  echo "pre-commit: secbench is not installed, so the overlays cannot be checked." >&2
  exit 1
fi
exec secbench ${GATE}
`;
