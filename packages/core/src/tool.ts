import type { StandardSchemaV1 } from '@standard-schema/spec';
import { compileTool } from './compiled-tool.ts';
import { checkedContent } from './input.ts';
import { type Awaitable, type JsonObject, stringify, type Untyped } from './json.ts';
import type { ContentPart } from './messages.ts';
import type { ExtensionSession } from './ports/extension.ts';
import type { CallScope, PermissionDecision } from './ports/permission-engine.ts';
import type { CallPreview, Question } from './ports/transport.ts';
import type { RunResult } from './result.ts';
import type { Schema } from './schema.ts';

export interface SpawnOptions {
  /** Shown in events. */
  name: string;
  input: string;
  /** The child's own. It does not get the parent's. */
  instructions?: string;
  /** Which of the parent's tools it may use; all of them when left out. */
  tools?: readonly string[];
  maxIterations?: number;
  /** These need a client that has `derive`. */
  model?: string;
  temperature?: number;
}

export interface ReconcileContext<Context = Untyped> extends CallScope<Context> {
  signal: AbortSignal;
  /** The same for every attempt at one write, in any process. */
  idempotencyKey: string;
}

export interface ToolContext<Context = Untyped> extends ReconcileContext<Context> {
  /** Who let the call through. `default` means that nobody had an opinion, and the tool needs no approval. */
  allowedBy: 'approval' | 'engine' | 'authorize' | 'default';
  session: ExtensionSession;
  /** Live output for the user interface. The model reads only what `execute` returns. */
  output(text: string): void;
  askUser(question: Question): Promise<string>;
  /** The gate's verdict on another call. It never prompts. */
  check(call: { name: string; arguments: JsonObject }): Promise<PermissionDecision>;
  /**
   * Runs a child with this run's gate, context, budget and signal. If the child suspends, so does this call:
   * on resume `execute` runs again, and `spawn` carries on where the child stopped. So only a tool with no
   * `sideEffect` can suspend; in any other, a deferred approval is a refusal.
   */
  spawn(options: SpawnOptions): Promise<RunResult>;
}

export interface Reconciliation {
  applied: boolean;
  /** What `execute` would have returned. */
  result?: unknown;
}

export interface Tool<Args = Untyped, Context = Untyped> {
  /** `[A-Za-z_][A-Za-z0-9_]{0,63}`, and unique. */
  name: string;
  description: string;
  /** A Standard Schema or a plain JSON Schema. Arguments are validated either way. */
  parameters: Schema<Args>;
  /** Marks a write: its start is journalled, and it never runs twice. */
  sideEffect?: boolean;
  /** Counts when neither the engine nor `authorize` has an opinion. Defaults to `sideEffect`. */
  needsApproval?: boolean;
  /** Running it again with the same `idempotencyKey` is safe. */
  idempotent?: boolean;
  /** Keeps a tool with no side effect out of parallel batches. */
  sequential?: boolean;
  /** What the children that it spawns may use. It runs in parallel only while all of these just read, unasked. */
  childTools?: readonly string[];
  timeoutMs?: number;
  /** Returns text, `toolContent(…)`, or anything else to be sent as JSON. */
  execute(args: Args, context: ToolContext<Context>): unknown;
  /** Finds out whether a write whose outcome is unknown took effect. `undefined` means that it cannot tell. */
  reconcile?(args: Args, context: ReconcileContext<Context>): Awaitable<Reconciliation | undefined>;
  /** Called only when a person is asked. */
  preview?(args: Args, context: ReconcileContext<Context>): Awaitable<CallPreview | undefined>;
}

/** Checks a tool, and infers the type of its arguments from its schema. */
export function tool<Parameters extends StandardSchemaV1, Context = Untyped>(
  definition: Tool<StandardSchemaV1.InferOutput<Parameters>, Context> & { parameters: Parameters },
): Tool<StandardSchemaV1.InferOutput<Parameters>, Context>;
export function tool<Args = Untyped, Context = Untyped>(definition: Tool<Args, Context>): Tool<Args, Context>;
export function tool(definition: Tool): Tool {
  compileTool(definition);
  return definition;
}

const CONTENT = Symbol.for('reins.tool.content');

/** A result with images. */
export function toolContent(parts: ContentPart[]): unknown {
  return { [CONTENT]: parts };
}

/** What the model reads for the value that a tool returned. */
export function toContent(value: unknown): ContentPart[] {
  const parts = typeof value === 'object' && value !== null && Reflect.get(value, CONTENT);
  if (parts) return checkedContent(parts);
  const text = typeof value === 'string' ? value : stringify(value);
  return [{ type: 'text', text: text || '(no output)' }];
}
