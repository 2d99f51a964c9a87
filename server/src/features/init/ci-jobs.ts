import type { CiAgent } from "./ci-agent";
import { quoted } from "./templates";

export interface CiJob {
  folder: string;
  /** What `npm install` is given. Without it, a variable of the CI service says so. */
  source: string | undefined;
  agent?: CiAgent;
}

/** A JSON string is a YAML string too. */
const yaml = (text: string) => JSON.stringify(text);

/** From version 12, npm takes a git or tarball URL only if it is allowed to. Earlier ones pass over the options. */
const INSTALL = `npm install --allow-git=root --allow-remote=root --prefix "$TOOLS" -- "\${SECBENCH_PACKAGE:?must be a tarball or git URL of SecBench Studio}"`;

const githubSetup = ({ source }: CiJob) => `    runs-on: ubuntu-latest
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
          echo "$TOOLS/node_modules/.bin" >> "$GITHUB_PATH"`;

/** GitHub gives a step only the secrets that it names. */
const githubSecrets = (names: readonly string[]) =>
  (names.length > 0 ? "\n        env:" : "") +
  names.map((name) => `\n          ${name}: \${{ secrets.${name} }}`).join("");

const gitlabSetup = ({ source }: CiJob) => `  image: node:22
  variables:
    GIT_DEPTH: "0"
    GIT_SUBMODULE_STRATEGY: normal
    TOOLS: /tmp/secbench${source === undefined ? "" : `\n    SECBENCH_PACKAGE: ${yaml(source)}`}
  script:
    - ${yaml(INSTALL)}`;

const INSTALLED = '"$TOOLS/node_modules/.bin/secbench"';

/** A file is its `opening` and one job or both. The new log is never the committed one, whose results would be reused. */
export const CI_JOBS = {
  github: {
    file: ".github/workflows/secbench.yml",
    agentFile: ".github/workflows/secbench-agent.yml",
    opening: (name: string) => `name: ${name}
on: [push, pull_request]
permissions:
  contents: read
jobs:
`,
    lint: (job: CiJob) => `  lint:
${githubSetup(job)}
      - name: Lint overlays
        working-directory: ${yaml(job.folder || ".")}
        run: secbench lint --format github \${{ github.event_name == 'pull_request' && '--since HEAD~1' || '' }} .
`,
    evaluate: (job: CiJob, { name, log, secrets }: CiAgent) => `  agent:
    # A push to a pull request's branch would otherwise be paid for twice.
    if: github.event_name == 'pull_request' || github.ref_name == github.event.repository.default_branch
${githubSetup(job)}
      - name: Evaluate the agent
        working-directory: ${yaml(job.folder || ".")}${githubSecrets(secrets)}
        run: secbench eval . --agent ${name} --out "$RUNNER_TEMP/secbench-run.jsonl"
      - name: Compare it with the committed log
        if: \${{ !cancelled() }}
        working-directory: ${yaml(job.folder || ".")}
        run: secbench compare ${log} "$RUNNER_TEMP/secbench-run.jsonl" --format markdown >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: \${{ !cancelled() }}
        with:
          name: secbench-run
          path: \${{ runner.temp }}/secbench-run.jsonl
`,
  },
  gitlab: {
    file: ".gitlab/secbench.yml",
    agentFile: ".gitlab/secbench-agent.yml",
    opening: () => "",
    lint: (job: CiJob) => `secbench:
${gitlabSetup(job)}
    - ${yaml("BASE=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}")}
    - ${yaml(`${INSTALLED} lint \${BASE:+--since=$BASE} ${quoted(`./${job.folder}`)}`)}
`,
    evaluate: (job: CiJob, { name, log }: CiAgent) => `secbench-agent:
${gitlabSetup(job)}
    - ${yaml(`cd ${quoted(`./${job.folder}`)}`)}
    - ${yaml('NEW="$CI_PROJECT_DIR/secbench-run.jsonl"')}
    # The comparison fails on whatever was not scored, and names it.
    - ${yaml(`${INSTALLED} eval . --agent ${name} --out "$NEW" --fresh || true`)}
    - ${yaml(`${INSTALLED} compare ${log} "$NEW" --format junit > "$CI_PROJECT_DIR/secbench.xml"`)}
  artifacts:
    when: always
    paths: [secbench-run.jsonl]
    reports:
      junit: secbench.xml
`,
  },
};
