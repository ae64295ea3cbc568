import { type CompiledTool, compileTool } from './compiled-tool.ts';
import type { ExtensionSession } from './ports/extension.ts';
import type { ToolSpec } from './ports/llm-client.ts';
import type { Runtime } from './runtime.ts';
import type { Tool } from './tool.ts';
import type { Turn } from './turn.ts';

export interface Toolset {
  offered: readonly Tool[];
  byName: ReadonlyMap<string, CompiledTool>;
  specs: readonly ToolSpec[];
}

function offeredTools({ extensions, tools }: Runtime, session: ExtensionSession): readonly Tool[] {
  if (!extensions.length) return tools;
  const fromExtensions = extensions
    .filter(({ inherit }) => !session.isChild || inherit !== 'none')
    .flatMap((extension) =>
      typeof extension.tools === 'function' ? extension.tools(session) : (extension.tools ?? []),
    );
  return [...fromExtensions, ...tools];
}

function prepareTool({ substitute }: Runtime, tool: Tool): CompiledTool {
  const compiled = compileTool(tool);
  if (!substitute) return compiled;
  const { sideEffect, needsApproval, idempotent, sequential, childTools } = tool;
  const flags = { sideEffect, needsApproval, idempotent, sequential, childTools };
  return { ...compiled, tool: { ...compiled.spec, ...flags, execute: substitute } };
}

/** Of two tools with one name the later wins, so a host's tool replaces an extension's. */
export function collectTools(
  runtime: Runtime,
  offered = offeredTools(runtime, runtime.session),
  allowed?: readonly string[],
): Toolset {
  const byName = new Map<string, CompiledTool>();
  for (const tool of offered) {
    if (allowed && !allowed.includes(tool.name)) continue;
    runtime.shielded(`Offering the tool ${tool.name}`, () => byName.set(tool.name, prepareTool(runtime, tool)));
  }
  return { offered, byName, specs: Array.from(byName.values(), ({ spec }) => spec) };
}

/** The same object for as long as nothing has changed, which lets a client keep the wire form of the specs. */
export function currentTools(turn: Turn): Toolset {
  let offered = offeredTools(turn.runtime, turn.session);
  const parent = turn.child?.parent;
  if (parent) {
    const parentsTools = currentTools(parent).byName;
    offered = offered.filter(({ name }) => parentsTools.has(name));
  }
  const known = turn.toolset;
  if (known?.offered.length === offered.length && known.offered.every((tool, index) => tool === offered[index]))
    return known;
  turn.toolset = collectTools(turn.runtime, offered, turn.child?.spec.tools);
  return turn.toolset;
}

const withoutStyle = (name: string) => name.toLowerCase().replace(/[-_.\s]/g, '');

/** Mends case and separators, never spelling: a name that is merely similar could be a different tool. */
export function repairName(name: string, { byName }: Toolset): string {
  if (byName.has(name)) return name;
  const matches = [...byName.keys()].filter((known) => withoutStyle(known) === withoutStyle(name));
  return matches.length === 1 ? (matches[0] as string) : name;
}
