import { type CompiledTool, compileTool } from './compiled-tool.ts';
import { deepFreeze, isRecord } from './json.ts';
import type { ToolCallPart } from './messages.ts';
import type { ExtensionSession, ToolView } from './ports/extension.ts';
import type { ToolSpec } from './ports/llm-client.ts';
import type { Runtime } from './runtime.ts';
import type { Tool } from './tool.ts';
import type { Turn } from './turn.ts';

export interface Toolset {
  offered: readonly Tool[];
  /** All that can be called, whether or not the model is shown it. */
  byName: ReadonlyMap<string, CompiledTool>;
  /** What the model is shown. */
  specs: readonly ToolSpec[];
  view?: ToolView;
}

export function offeredTools({ extensions, tools }: Runtime, session: ExtensionSession): readonly Tool[] {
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
  const { sideEffect, needsApproval, idempotent, sequential, untrusted, childTools } = tool;
  const skipsApproval = tool.skipsApproval?.bind(tool);
  const flags = { sideEffect, needsApproval, idempotent, sequential, untrusted, childTools };
  return { ...compiled, tool: { ...compiled.spec, ...flags, skipsApproval, execute: substitute } };
}

/** Of two tools with one name the later wins, so a host's tool replaces an extension's. */
export function collectTools(
  runtime: Runtime,
  session: ExtensionSession = runtime.session,
  offered = offeredTools(runtime, session),
  allowed?: readonly string[],
): Toolset {
  const byName = new Map<string, CompiledTool>();
  for (const tool of offered) {
    if (allowed && !allowed.includes(tool.name)) continue;
    runtime.shielded(`Offering the tool ${tool.name}`, () => byName.set(tool.name, prepareTool(runtime, tool)));
  }
  const specs = Array.from(byName.values(), ({ spec }) => spec);
  const view = viewOf(runtime, session, specs);
  if (!view) return { offered, byName, specs };
  const added = view.added.map((tool) => prepareTool(runtime, tool));
  for (const tool of added) byName.set(tool.spec.name, tool);
  const shown = specs.filter(({ name }) => view.shown.includes(name));
  return { offered, byName, view, specs: [...shown, ...added.map(({ spec }) => spec)] };
}

function viewOf({ extensions }: Runtime, session: ExtensionSession, specs: ToolSpec[]): ToolView | undefined {
  for (const extension of extensions) {
    const view = session.isChild && extension.inherit === 'none' ? undefined : extension.toolView?.(specs, session);
    if (view) return view;
  }
  return undefined;
}

/** The call that a model's call stands for. The conversation keeps the model's own, so that it goes back unchanged. */
export function resolveCall(part: ToolCallPart, tools: Toolset): ToolCallPart {
  const real = part.invalidArguments ? undefined : tools.view?.resolve(part);
  if (!real) return part;
  const name = repairName(real.name, tools);
  if (isRecord(real.arguments)) return { ...part, name, arguments: deepFreeze(real.arguments) };
  return { ...part, name, arguments: {}, invalidArguments: 'they are not a JSON object' };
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
  turn.toolset = collectTools(turn.runtime, turn.session, offered, turn.child?.spec.tools);
  return turn.toolset;
}

const withoutStyle = (name: string) => name.toLowerCase().replace(/[-_.\s]/g, '');

/** Mends case and separators, never spelling: a name that is merely similar could be a different tool. */
export function repairName(name: string, { byName }: Toolset): string {
  if (byName.has(name)) return name;
  const matches = [...byName.keys()].filter((known) => withoutStyle(known) === withoutStyle(name));
  return matches.length === 1 ? (matches[0] as string) : name;
}
