import { parseSync } from 'rolldown/utils';
import { expect, test } from 'vitest';
import { packages } from '../scripts/lib/workspace.mjs';
import { useDeclarations } from './support/declarations.ts';

const declarationsOf = useDeclarations({ comments: true });

const MAIN_ENTRY_POINTS = {
  core: ['Agent', 'tool', 'withFallback'],
  policy: ['createPolicy', 'rule', 'limit'],
  factory: ['createAgent', 'buildFromEnvironment'],
  'provider-openai': ['openaiChat', 'openaiResponses'],
  'provider-anthropic': ['anthropicMessages'],
  openapi: ['openapiTools'],
  'ai-sdk': ['fromAiSdkModel', 'fromAiSdkTools'],
  sessions: ['sqliteSessionStore'],
  postgres: ['openPostgres'],
  http: ['createAgentServer'],
};

const nameOf = (node) => (node.id ?? node.key ?? node.declarations?.[0].id)?.name;
const isHidden = ({ accessibility, key, kind, type }) =>
  accessibility || key?.type === 'PrivateIdentifier' || kind === 'constructor' || type === 'TSIndexSignature';

function membersOf(type) {
  if (type?.type === 'TSIntersectionType') return type.types.flatMap(membersOf);
  return type?.type === 'TSTypeLiteral' ? type.members : [];
}

/** The members of an interface, a class or an object type, or the options that a function takes inline. */
function partsOf(node) {
  const options = (node.params ?? []).flatMap((param) => membersOf(param.typeAnnotation?.typeAnnotation));
  return [...(node.body?.body ?? membersOf(node.typeAnnotation)), ...options].filter((part) => !isHidden(part));
}

/** What an editor shows for each public name of a package, and for each member or option of one. */
async function hoversOf(part) {
  const code = await declarationsOf(part);
  const { program, comments } = parseSync('api.d.ts', code);
  const commentOn = ({ start }) =>
    comments.find(({ value, end }) => value.startsWith('*') && end <= start && !code.slice(end, start).trim())?.value ??
    '';
  const exported = new Set(
    program.body
      .flatMap((node) => (node.type === 'TSModuleDeclaration' ? node.body.body : node))
      .flatMap(({ specifiers, type }) => (type === 'ExportNamedDeclaration' && specifiers) || [])
      .map(({ local }) => local.name),
  );
  return program.body.flatMap((statement) => {
    const node = statement.declaration ?? statement;
    const name = nameOf(node);
    if (!name || node.type === 'TSModuleDeclaration') return [];
    const own = statement.declaration || exported.has(name) ? [[name, commentOn(statement)]] : [];
    return [...own, ...partsOf(node).map((member) => [`${name}.${nameOf(member)}`, commentOn(member)])];
  });
}

test.each(packages)('everything public in $name says on hover what it is', async (part) => {
  const hovers = await hoversOf(part);
  const isSentence = (comment) => /\S+\s+\S+[\s\S]*\./.test(comment.replace(/^\s*\*/gm, '').split('@example')[0]);
  expect(hovers.filter(([, comment]) => !isSentence(comment)).map(([name]) => name)).toEqual([]);

  const withExample = hovers.filter(([, comment]) => comment.includes('@example')).map(([name]) => name);
  const entryPoints = MAIN_ENTRY_POINTS[part.name.replace('@reins/', '')] ?? [];
  expect(entryPoints.filter((name) => !withExample.includes(name))).toEqual([]);
});
