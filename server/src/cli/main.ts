#!/usr/bin/env node
import { NO_CACHE, userCache } from "../io/cache";
import { launch } from "./launch";

// Commit hooks and editors wait for lint and the server, so neither loads the other commands.
const args = process.argv.slice(2);
const program = args[0] === "lint" ? "lint" : args.join(" ") === "lsp --stdio" ? "server" : "commands";
launch(program, args.includes("--no-cache") ? NO_CACHE : userCache());
