import { isRecord, ToolError } from '@reins/core';
import { withLongIntegers } from './long-integers.ts';
import { essenceOf, isJson } from './media-types.ts';
import { follow, listOf, type Node, nodeOf, partsOf, stringOf } from './nodes.ts';
import type { Operation } from './operations.ts';
import type { SchemaWriter } from './schema.ts';
import { asText, joinPairs, pairsOf, type Style, styleOf } from './styles.ts';

export interface Body {
  kind: keyof typeof KINDS;
  mediaType: string;
  required: boolean;
  schema: Node;
  /** How each field of a form is written. */
  encoding: Node;
}

/** The kinds of body that a model can write, the best first. */
const KINDS = {
  json: (essence: string) => isJson(essence) || essence === '*/*',
  form: (essence: string) => essence === 'application/x-www-form-urlencoded',
  multipart: (essence: string) => essence === 'multipart/form-data',
  text: (essence: string) => /^text\/(plain|csv|(x-)?markdown)$/.test(essence),
};

/** It throws if the operation needs a body that a model cannot write. */
export function bodyOf(document: Node, { node, method }: Operation, writer: SchemaWriter): Body | undefined {
  const requestBody = follow(document, node.requestBody);
  const content = nodeOf(requestBody.content);
  const offered = Object.keys(content);
  if (!offered.length) return undefined;
  if (method === 'GET' || method === 'HEAD') {
    if (requestBody.required === true) throw new Error(`it needs a body, which a ${method} request cannot carry`);
    return undefined;
  }
  const [kind, mediaType] = chooseType(offered);
  const media = nodeOf(content[mediaType]);
  const files = kind === 'multipart' ? fileFields(document, media.schema) : [];
  const schema = writer.write(media.schema ?? (kind === 'json' ? {} : { type: 'object' }), files);
  if (kind === 'text') schema.type = 'string';
  if (stringOf(requestBody.description)) schema.description ??= stringOf(requestBody.description);
  // Swagger 2.0 marks the fields of a form as required, and never the form itself.
  const required = Boolean(requestBody.required ?? (kind !== 'json' && schema.required));
  const sentType = mediaType.includes('*') ? 'application/json' : mediaType;
  return { kind, mediaType: sentType, required, schema, encoding: nodeOf(media.encoding) };
}

function chooseType(offered: readonly string[]): [Body['kind'], string] {
  // ASP.NET lists application/json-patch+json first, even for a body that is no patch.
  const plain = offered.find((type) => essenceOf(type) === 'application/json');
  if (plain) return ['json', plain];
  for (const [kind, fits] of Object.entries(KINDS)) {
    const mediaType = offered.find((type) => fits(essenceOf(type)));
    if (mediaType) return [kind as Body['kind'], mediaType];
  }
  throw new Error(`its body is ${offered.join(' or ')}, and a tool can send only JSON, a form or plain text`);
}

/** The optional fields of a form that hold files. It throws if the form is of no use without one. */
function fileFields(document: Node, schema: unknown): string[] {
  const isFile = (field: unknown) => {
    const parts = partsOf(document, [field]);
    return [
      ...parts,
      ...partsOf(
        document,
        parts.map(({ items }) => items),
      ),
    ].some(
      (part) => part.type === 'file' || part.format === 'binary' || (part.contentMediaType && !part.contentEncoding),
    );
  };
  const parts = partsOf(document, [schema], ['allOf']);
  const fields = parts.flatMap((part) => Object.entries(nodeOf(part.properties)));
  const files = fields.filter(([, field]) => isFile(field)).map(([name]) => name);
  const isRequired = (name: string) => parts.some((part) => listOf(part.required).includes(name));
  const needed = files.length === fields.length ? files[0] : files.find(isRequired);
  if (needed) throw new Error(`its field ${needed} is a file, which a model cannot write`);
  return files;
}

/** `root` is the tool's whole schema. */
export function encodeBody(value: unknown, body: Body, root: Node): string | FormData {
  if (body.kind === 'json') return JSON.stringify(withLongIntegers(value, [body.schema], root));
  if (body.kind === 'text') return String(value);
  if (!isRecord(value)) throw new ToolError('body must be an object, since it is sent as a form. Nothing was sent.');
  if (body.kind === 'multipart') return multipart(value);
  const fields = Object.entries(value).map(([name, field]): [Style, unknown] => {
    const encoding = nodeOf(body.encoding[name]);
    const style = styleOf(name, encoding, 'form');
    // The specification sends an object as JSON, unless its encoding has a style.
    const hasStyle = 'style' in encoding || 'explode' in encoding;
    const isJsonField = isRecord(field) || isJson(essenceOf(String(encoding.contentType)));
    return [isJsonField && !hasStyle ? { ...style, style: 'json' } : style, field];
  });
  const declared = partsOf(root, [body.schema]).flatMap(({ properties }) => Object.keys(nodeOf(properties)));
  return joinPairs(pairsOf(fields, [...declared, ...Object.keys(value)]));
}

function multipart(fields: Node): FormData {
  const form = new FormData();
  for (const [name, field] of Object.entries(fields))
    for (const item of [field].flat()) if (item !== null) form.append(name, asText(item));
  return form;
}
