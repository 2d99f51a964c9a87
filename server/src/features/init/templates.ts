export const CONFIGURATION = `{
  "ignore": [],
  "rules": {}
}
`;

/** Marks a hook as one that already runs the gate. */
export const GATE = "lint --staged";

/** Quoted for a POSIX shell. */
const quoted = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;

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

export interface CiJob {
  folder: string;
  /** What `npm install` is given. Without it, a variable of the CI service says so. */
  source: string | undefined;
}

/** A JSON string is a YAML string too. */
const yaml = (text: string) => JSON.stringify(text);

/** From version 12, npm takes a git or tarball URL only if it is allowed to. Earlier ones pass over the options. */
const INSTALL = `npm install --allow-git=root --allow-remote=root --prefix "$TOOLS" -- "\${SECBENCH_PACKAGE:?must be a tarball or git URL of SecBench Studio}"`;

export const CI_JOBS = {
  github: {
    file: ".github/workflows/secbench.yml",
    text: ({ folder, source }: CiJob) => `name: SecBench
on: [push, pull_request]
permissions:
  contents: read
jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
          # A pull request is checked out as a merge, whose first parent is its base.
          fetch-depth: 2
          lfs: true
          submodules: true
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Install SecBench Studio
        env:
          SECBENCH_PACKAGE: ${source === undefined ? "${{ vars.SECBENCH_PACKAGE }}" : yaml(source)}
          TOOLS: \${{ runner.temp }}/secbench
        run: |
          ${INSTALL}
          echo "$TOOLS/node_modules/.bin" >> "$GITHUB_PATH"
      - name: Lint overlays
        working-directory: ${yaml(folder || ".")}
        run: secbench lint --format github \${{ github.event_name == 'pull_request' && '--since HEAD~1' || '' }} .
`,
  },
  gitlab: {
    file: ".gitlab/secbench.yml",
    text: ({ folder, source }: CiJob) => `secbench:
  image: node:22
  variables:
    GIT_DEPTH: "0"
    GIT_SUBMODULE_STRATEGY: normal
    TOOLS: /tmp/secbench${source === undefined ? "" : `\n    SECBENCH_PACKAGE: ${yaml(source)}`}
  script:
    - ${yaml(INSTALL)}
    - ${yaml("BASE=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}")}
    - ${yaml(`"$TOOLS/node_modules/.bin/secbench" lint \${BASE:+--since=$BASE} ${quoted(`./${folder}`)}`)}
`,
  },
};
