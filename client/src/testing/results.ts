import type * as vscode from "vscode";
import type { AgentInfo, RunView } from "../../../server/src/protocol/types";
import type { Server } from "../server";
import { chosenDisclosure } from "../settings";
import { endingOf } from "../vocabulary";

const QUIET_MS = 300;

interface TestResult {
  agent: AgentInfo;
  /** Null for a test that could not be run. */
  stamp: string | null;
  /** The verdict and its reason. */
  summary?: string;
  isOutdated?: boolean;
}

/** Each test's latest result, and whether it still holds: the server's stamps say so, whatever has changed and where. */
export class TestResults implements vscode.Disposable {
  private readonly results = new Map<string, TestResult>();
  private readonly suspects = new Set<string>();
  private timer?: NodeJS.Timeout;
  private readonly subscription: vscode.Disposable;

  constructor(
    private readonly server: Server,
    private readonly onOutdated: (tests: string[]) => void,
  ) {
    this.subscription = server.onDidChange(({ overlay }) => this.suspect(overlay ? [overlay] : this.results.keys()));
  }

  of(test: string): Readonly<TestResult> | undefined {
    return this.results.get(test);
  }

  record(test: string, agent: AgentInfo, run: RunView | undefined): void {
    const ending = endingOf(run);
    const summary = ending && `${ending.label}: ${ending.verdictReason}`;
    this.results.set(test, { agent, stamp: run?.stamp ?? null, summary });
    // Its files may have changed while it ran.
    this.suspect([test]);
  }

  outdate(tests: Iterable<string> = this.results.keys()): void {
    const all = [...tests];
    for (const test of all) Object.assign(this.results.get(test) ?? {}, { isOutdated: true });
    if (all.length > 0) this.onOutdated(all);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.subscription.dispose();
  }

  private suspect(tests: Iterable<string>): void {
    for (const test of tests) this.suspects.add(test);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.check(), QUIET_MS);
  }

  private async check(): Promise<void> {
    const asked = [...this.suspects].flatMap((test) => {
      const result = this.results.get(test);
      return result && !result.isOutdated ? { test, result } : [];
    });
    this.suspects.clear();
    for (const agent of new Set(asked.map(({ result }) => result.agent.id))) {
      const own = asked.filter(({ result }) => result.agent.id === agent);
      const params = { overlays: own.map(({ test }) => test), agent, disclosure: chosenDisclosure() };
      // A result that cannot be confirmed is outdated.
      const stamps = await this.server.request("secbench/stamps", params).catch(() => []);
      const changed = own.filter(
        ({ test, result }, index) => result === this.results.get(test) && result.stamp !== stamps[index],
      );
      this.outdate(changed.map(({ test }) => test));
    }
  }
}
