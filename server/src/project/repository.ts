import { join } from "node:path";
import { memoizedWeakly } from "../base/collections";
import { LIMITS } from "../base/limits";
import { attempt, readText, Unreadable, type Files } from "../io/files";
import { resolveWritten } from "../io/paths";
import { parseDocument, type JsonDocument } from "../json/document";
import { extendTaxonomy, type Taxonomy } from "../model/catalog/taxonomy";
import { CONFIG_FILE, DEFAULT_CONFIG, type Config } from "../model/config/config";
import { checkConfig, checkTaxonomy } from "../rules/check-setup";
import { setup } from "../rules/registry";
import { fileFinding, type Finding } from "../rules/rule";
import { boundaryOf, conceal, liesWithin } from "./outside";

/** A configuration or taxonomy file, with what is wrong in it. */
export interface SetupFile {
  file: string;
  kind: "config" | "taxonomy";
  document: JsonDocument;
  findings: Finding[];
  /** Of a file outside the repository: the findings as they are for a user who names it. */
  revealed?: Finding[];
}

/** A folder of overlays that share one configuration and taxonomy. */
export interface Repository {
  root: string;
  config: Config;
  taxonomy: Taxonomy;
  setupFiles: SetupFile[];
  /** Each path that the above depends on, with its stamp. */
  stamps: Map<string, string | undefined>;
}

const concealed = (setupFile: SetupFile): SetupFile => ({
  ...setupFile,
  findings: conceal(setupFile.document, setupFile.findings),
  revealed: setupFile.revealed ?? setupFile.findings,
});

/** A repository that only a link has led to. */
export const seenFromOutside = memoizedWeakly((repository: Repository): Repository => ({
  ...repository,
  setupFiles: repository.setupFiles.map(concealed),
}));

export function loadRepository(files: Files, root: string): Repository {
  const setupFiles: SetupFile[] = [];
  const stamps: Repository["stamps"] = new Map();
  const exists = (path: string) => stamps.set(path, files.stat(path)?.stamp).get(path) !== undefined;

  function read<Checked extends { findings: Finding[] }>(
    path: string,
    kind: SetupFile["kind"],
    check: (document: JsonDocument) => Checked,
  ) {
    if (!exists(path)) return undefined;
    const text = attempt(() => readText(files, path, LIMITS.episodeBytes));
    const document = parseDocument(text instanceof Unreadable ? "" : text);
    const checked = check(document);
    const findings = text instanceof Unreadable ? [fileFinding(setup, `The file ${text.message}.`)] : checked.findings;
    const setupFile = { file: files.realPath(path), kind, document, findings };
    const mayShow = findings.length === 0 || liesWithin(boundaryOf(files, root), setupFile.file);
    setupFiles.push(mayShow ? setupFile : concealed(setupFile));
    return checked;
  }

  const config =
    read(join(root, CONFIG_FILE), "config", (document) =>
      checkConfig(document, (path) => exists(resolveWritten(root, path))),
    )?.config ?? DEFAULT_CONFIG;
  const threats = config.taxonomyFiles.flatMap(
    (path) => read(resolveWritten(root, path), "taxonomy", checkTaxonomy)?.threats ?? [],
  );
  return { root, config, taxonomy: extendTaxonomy(threats), setupFiles, stamps };
}
