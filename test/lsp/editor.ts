import { parse } from "jsonc-parser";
import { TextDocument } from "vscode-languageserver-textdocument";
import { aRepository, anOverlay } from "../support/fixtures";
import { startServer } from "../support/language-client";
import { json, project } from "../support/project";

export const OVERLAY = "a.overlay.json";

/** Marks the cursor in a fixture. */
export const CURSOR = "‸";

const ACTION_LITERALS = { codeActionLiteralSupport: { codeActionKind: { valueSet: ["quickfix", "source"] } } };

/** What VS Code says that it can do, as far as the server cares. */
export const VS_CODE = {
  workspace: {
    workspaceFolders: true,
    workspaceEdit: { documentChanges: true },
    inlayHint: { refreshSupport: true },
    codeLens: { refreshSupport: true },
    didChangeWatchedFiles: { dynamicRegistration: true },
  },
  textDocument: {
    hover: { contentFormat: ["markdown", "plaintext"] },
    codeAction: ACTION_LITERALS,
    definition: { linkSupport: true },
    completion: {
      completionItem: {
        snippetSupport: true,
        labelDetailsSupport: true,
        documentationFormat: ["markdown", "plaintext"],
        insertTextModeSupport: { valueSet: [1, 2] },
      },
      completionList: { itemDefaults: ["editRange", "data"] },
    },
  },
};

/** `text` with its first `from` replaced. A fixture that lacks it is a mistake in the test. */
export function replaced(text, from, to) {
  const result = text.replace(from, () => to);
  if (result === text) throw new Error(`The fixture has no ${from}`);
  return result;
}

/** The clean overlay's text with one replacement. */
export const overlayWith = (from, to, change?) => replaced(json(anOverlay(change)), from, to);

/** The value of a text that must have no syntax error. */
export function parsed(text) {
  const errors = [];
  const value = parse(text, errors, { allowTrailingComma: true });
  if (errors.length > 0) throw new Error(`This does not parse:\n${text}`);
  return value;
}

export const applied = (text, edits) => TextDocument.applyEdits(TextDocument.create("", "json", 0, text), edits);

const expanded = (snippet) =>
  snippet.replace(/\\(.)|\$\d+|\$\{\d+:((?:\\.|[^}])*)\}/g, (_, escaped, inner) => escaped ?? expanded(inner ?? ""));

/** The edits that an editor makes for a completion, with its placeholders left as they are. */
export function editsOf(list, item) {
  const { range, newText } = item.textEdit ?? { range: list.itemDefaults.editRange, newText: item.textEditText };
  const text = item.insertTextFormat === 2 ? expanded(newText) : newText;
  return [{ range, newText: text }, ...(item.additionalTextEdits ?? [])];
}

/** A server on a small repository, and what a user does in an editor. */
export async function startEditor(files = aRepository(), options = {}) {
  const root = project(files);
  const server = await startServer(root, {
    capabilities: { textDocument: { codeAction: ACTION_LITERALS } },
    ...options,
  });

  /** Shows a text, and gives the parameters of a request at its cursor. */
  async function show(marked, name = OVERLAY) {
    const text = marked.replace(CURSOR, "");
    await (server.document(name) ? server.edit(name, text) : server.open(name, text));
    const position = server.document(name).positionAt(marked.indexOf(CURSOR));
    return { textDocument: { uri: server.uri(name) }, position };
  }
  const at = async (method, marked, name = OVERLAY, more = {}) =>
    server.request(`textDocument/${method}`, { ...(await show(marked, name)), ...more });

  return {
    ...server,
    root,
    show,
    at,
    rules: async (name = OVERLAY) => (await server.diagnostics(name)).map(({ code }) => code),
    hover: async (marked, name = OVERLAY) => (await at("hover", marked, name))?.contents.value,
    async complete(marked, name = OVERLAY) {
      const list = await at("completion", marked, name);
      const items = (list?.items ?? []).toSorted((a, b) => a.sortText.localeCompare(b.sortText));
      function item(label) {
        const found = items.find((each) => each.label === label);
        if (!found) throw new Error(`${label} is not among ${items.map((each) => each.label)}`);
        return found;
      }
      return {
        list,
        items,
        item,
        labels: items.map(({ label }) => label),
        accept: (label) => applied(marked.replace(CURSOR, ""), editsOf(list, item(label))),
        resolve: (label) => server.request("completionItem/resolve", { data: list.itemDefaults?.data, ...item(label) }),
      };
    },
  };
}
