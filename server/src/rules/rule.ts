import { messageOf } from "../base/errors";
import { quote } from "../base/wording";
import type { Span } from "../json/document";
import type { Edit } from "../json/edit";
import type { Path } from "../json/value";

export type Severity = "error" | "warning";

export interface Fix {
  title: string;
  /** The one right answer, which `--fix` applies. Anything else is a choice for a person. */
  safe?: boolean;
  edits: Edit[];
}

export interface Report {
  path: Path;
  /** What is wrong, and what would be right. */
  message: string;
  /** Marks the key in place of the value. */
  anchor?: "key";
  /** For text that no path leads to. */
  span?: Span;
  /** Called only when someone wants fixes, as some search the repository. */
  fixes?: () => Fix[];
}

export interface Finding extends Report {
  rule: string;
  severity: Severity;
  /** Its line must not be shown. */
  isConcealed?: boolean;
}

export interface RuleInfo {
  id: string;
  level: Severity;
  /** What it finds, in one sentence. */
  summary: string;
  /** Why that matters and, for a warning, when it is fine to silence it. */
  details: string;
  /** What its fixes do. */
  fix?: string;
}

export interface Rule<Subject> extends RuleInfo {
  check: (subject: Subject, findings: Findings) => void;
}

type PathTree = Map<string | number, PathTree>;

/** What the rules have found in one file so far. */
export class Findings {
  readonly all: Finding[] = [];
  private rule: RuleInfo = internalError;
  private reported: PathTree | undefined;

  report(report: Report): void {
    this.all.push({ rule: this.rule.id, severity: this.rule.level, ...report });
    this.distrust(report.path);
  }

  /** Keeps later rules away from a value without a finding of its own. */
  distrust(path: Path): void {
    let tree = (this.reported ??= new Map() as PathTree);
    for (const key of path) {
      let inner = tree.get(key);
      if (!inner) tree.set(key, (inner = new Map() as PathTree));
      tree = inner;
    }
  }

  /** Whether the value at `path`, or a part of it, has a finding already. One mistake gives one finding. */
  isReported(...path: Path): boolean {
    let tree = this.reported;
    for (const key of path) tree = tree?.get(key);
    return tree !== undefined;
  }

  /** A rule that throws becomes a finding, so that a crash never looks like a clean file. */
  run<Subject>(rules: readonly Rule<Subject>[], subject: Subject): this {
    for (const rule of rules) {
      this.rule = rule;
      try {
        rule.check(subject, this);
      } catch (error) {
        this.all.push(crashFinding(`The rule ${quote(rule.id)}`, error));
      }
    }
    return this;
  }
}

export const internalError: RuleInfo = {
  id: "internal-error",
  level: "error",
  summary: "A check that crashed.",
  details: "The file was not fully checked, so it does not pass. This is a fault of SecBench Studio.",
};

export const unreadable: RuleInfo = {
  id: "unreadable",
  level: "error",
  summary:
    "A file that cannot be read, is not UTF-8 text, is a Git LFS pointer, is not a regular file, or is past a limit.",
  details: "The limits are 1 MiB for an overlay, 16 MiB for an episode, nesting 100 deep and 10,000 turns.",
};

/** A finding on a file as a whole. */
export function fileFinding({ id, level }: RuleInfo, message: string): Finding {
  return { rule: id, severity: level, path: [], span: { offset: 0, length: 0 }, message };
}

export const crashFinding = (what: string, error: unknown): Finding =>
  fileFinding(internalError, `${what} crashed, so this file was not fully checked: ${messageOf(error)}`);

export const setFix = (path: Path, value: unknown): Fix => ({
  title: `Change to ${quote(value)}`,
  edits: [{ op: "set", path, value }],
});

export const renameFix = (path: Path, key: string): Fix => ({
  title: `Rename to ${quote(key)}`,
  edits: [{ op: "rename", path, key }],
});

export const removeFix = (path: Path, what: string): Fix => ({
  title: `Remove ${what}`,
  edits: [{ op: "remove", path }],
});

export const safe = (fix: Fix): Fix => ({ ...fix, safe: true });
