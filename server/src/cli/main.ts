#!/usr/bin/env node
// Commit hooks and editors wait for lint and the server, so each is a program of its own that loads nothing else.
const args = process.argv.slice(2);
if (args[0] === "lint") void import("./lint-only");
else if (args.join(" ") === "lsp --stdio") void import("../lsp/main");
else void import("./all-commands");
