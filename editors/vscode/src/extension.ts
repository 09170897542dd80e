// Starts the language server, and offers the commands. All judging is the server's.

import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { showPlacement } from "./placement";
import { findProgram } from "./server";

// By name, since Terraform and templates have a language only if another extension gives them one.
const DOCUMENTS = [
  { scheme: "file", pattern: "**/*.{yaml,yml,gotmpl,tpl,tftpl,tmpl,template,j2,jinja,jinja2,tf,tofu,tfvars,hcl,tf.json}" },
  { scheme: "file", pattern: "**/*.{ts,mts,cts,js,mjs,cjs,py,jsonnet,libsonnet,bicep,sh,bash,zsh,ps1,mk}" },
  { scheme: "file", pattern: "**/{Makefile,makefile,GNUmakefile,justfile,Justfile}" },
  { scheme: "untitled", language: "yaml" },
];

let client: LanguageClient | undefined;
/** One restart waits for the one before it. */
let restarting: Promise<void> = Promise.resolve();

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const outputChannel = vscode.window.createOutputChannel("taintlint");
  const restart = () => {
    restarting = restarting
      .then(() => start(context, outputChannel))
      .catch((error: unknown) => outputChannel.appendLine(String(error)));
    return restarting;
  };
  context.subscriptions.push(
    outputChannel,
    vscode.commands.registerCommand("taintlint.restart", restart),
    vscode.commands.registerCommand("taintlint.fixAll", () =>
      vscode.commands.executeCommand("editor.action.sourceAction", { kind: "source.fixAll.taintlint", apply: "first" }),
    ),
    vscode.commands.registerCommand("taintlint.showPlacement", () => {
      const program = findProgram(context);
      if (program) showPlacement(program);
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeWorkspaceFolders(restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("taintlint") && restart()),
  );
  await restart();
}

async function start(context: vscode.ExtensionContext, outputChannel: vscode.OutputChannel): Promise<void> {
  await deactivate();
  const program = findProgram(context);
  if (!program) return;
  client = new LanguageClient(
    "taintlint",
    { command: program.command, args: ["lsp", ...program.args] },
    { documentSelector: DOCUMENTS, outputChannel, initializationOptions: { trusted: vscode.workspace.isTrusted } },
  );
  await client.start();
}

export async function deactivate(): Promise<void> {
  const old = client;
  client = undefined;
  if (old?.isRunning()) await old.dispose();
}
