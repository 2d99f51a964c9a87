import type { TableDocument, TableFormat } from "./document";

/** The first is the default. Only the one that is asked for gets loaded. */
export const TABLE_FORMATS = {
  pretty: () => import("./pretty"),
  csv: () => import("./csv"),
  markdown: () => import("./markdown"),
  html: () => import("./html"),
} satisfies Record<string, () => Promise<{ render: TableFormat }>>;

export type TableFormatName = keyof typeof TABLE_FORMATS;

export const renderTables = async (document: TableDocument, format: TableFormatName): Promise<string> =>
  (await TABLE_FORMATS[format]()).render(document);
