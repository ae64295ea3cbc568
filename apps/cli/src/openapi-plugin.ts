import { realpath } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { ConfigError, errorMessage, isRecord } from '@reins/core';
import { parseYamlObject, readTextFile } from '@reins/node-kit';
import { openapiTools } from '@reins/openapi';
import type { StarterPlugin } from '@reins/terminal';

const MOST_TOOLS_LISTED = 40;
/** Building the tools sends nothing, so any address will do to check a document. */
const UNUSED_ADDRESS = 'https://api.invalid';

/** A string literal for the plugin's source. A document's words and a file's name must stay text there. */
const literal = (text: string) => (/^[\w ./-]*$/.test(text) ? `'${text}'` : JSON.stringify(text));

const membersOf = (value: unknown) => (isRecord(value) ? value : {});

/** The option that sends `API_TOKEN` as the document's preferred security scheme asks. The default is a bearer token. */
function credentialOption(document: Record<string, unknown>): string {
  const schemes = membersOf(membersOf(document.components).securitySchemes ?? document.securityDefinitions);
  const [preferred] = Object.keys(membersOf(Array.isArray(document.security) && document.security[0]));
  const { type, in: place, name, scheme } = membersOf(schemes[preferred ?? ''] ?? Object.values(schemes)[0]);
  const option = (key: string, members: string) => `${key}: token ? { ${members} } : {}`;
  if (type === 'apiKey' && typeof name === 'string') {
    if (place === 'cookie') return option('headers', `cookie: ${literal(name)} + '=' + token`);
    return option(place === 'query' ? 'query' : 'headers', `[${literal(name)}]: token`);
  }
  if (type === 'basic' || String(scheme).toLowerCase() === 'basic')
    return option('headers', "authorization: 'Basic ' + Buffer.from(token).toString('base64')");
  return option('headers', "authorization: 'Bearer ' + token");
}

interface Findings {
  /** The document's path from the plugin's folder. */
  path: string;
  credentials: string;
  namesServer: boolean;
  searches: boolean;
}

const ADDRESS_CHECK = `  if (!baseUrl) throw new Error("Set API_BASE_URL to your service's address, in the environment or in .env.");\n`;
const SEARCH_IMPORT = "import { toolSearch } from '@reins/capabilities/tool-search';\n";

const sourceOf = ({ path, credentials, namesServer, searches }: Findings) => `\
// Start it with: reins --plugin reins.plugin.mjs
// The reins command supplies the @reins packages, so there is nothing to install.
import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseEnv } from 'node:util';
${searches ? SEARCH_IMPORT : ''}\
import { openapiTools } from '@reins/openapi';
import { ask, createPolicy, rule } from '@reins/policy';

const here = (name) => resolve(import.meta.dirname, name);
const read = (name) => new TextDecoder().decode(readFileSync(here(name)));

export async function buildProject(root, host) {
  const saved = existsSync(here('.env')) ? parseEnv(read('.env')) : {};
  const setting = (name) => process.env[name] || saved[name] || undefined;
  const baseUrl = setting('API_BASE_URL');
  const token = setting('API_TOKEN');
${namesServer ? '' : ADDRESS_CHECK}
  const tools = await openapiTools(read(${literal(path)}), {
    baseUrl,
    ${credentials},
    // To offer only some operations, list them: include: ['getOrder', 'createRefund'],
  });

  // The strictest rule wins. So to let a write run unasked, take it out of this list, and give it a rule that allows it.
  const writes = tools.filter((tool) => tool.sideEffect);
  const rules = writes.length ? [rule('every-write', writes, () => ask('This call can change data in the service.'))] : [];

  return {
    root,
    instructions: "You work with a service through its API. Look things up before you change them, and don't guess ids.",
    tools,
    extensions: [createPolicy({ store: host?.limitStore, rules })${searches ? ', toolSearch()' : ''}],
  };
}
`;

const variablesOf = (namesServer: boolean) => `\
# Your service's address, with any base path. ${namesServer ? "The default is the document's first server." : 'It is required.'}
API_BASE_URL=
# Its token or key. For basic authentication, write USER:PASSWORD.
API_TOKEN=
`;

/** Checks an OpenAPI document, and gives the plugin that makes tools of it. Nothing is sent to the service. */
export async function openapiPlugin(file: string, root: string, warn: (text: string) => void): Promise<StarterPlugin> {
  if (/^https?:\/\//i.test(file)) throw new ConfigError('--openapi takes a file. Download the document first.');
  const text = await readTextFile(file);
  if (text === undefined) throw new ConfigError(`The OpenAPI document ${resolve(file)} does not exist.`);
  const tools = await openapiTools(text, { baseUrl: UNUSED_ADDRESS, logger: { warn } }).catch((cause) => {
    throw new ConfigError(`${file}: ${errorMessage(cause)}`, { cause });
  });
  if (!tools.length) throw new ConfigError(`No operation in ${file} can be a tool, so nothing was written.`);
  const namesServer = await openapiTools(text, { logger: { warn() {} } }).then(Boolean, () => false);
  // The document has been read once already, by a parser that allows more YAML aliases.
  const credentials = credentialOption(await parseYamlObject(text, file).catch(() => ({})));
  const path = relative(root, join(await realpath(dirname(file)), basename(file)));
  const writes = tools.filter(({ sideEffect }) => sideEffect).length;
  return {
    source: sourceOf({ path, credentials, namesServer, searches: tools.length > MOST_TOOLS_LISTED }),
    variables: variablesOf(namesServer),
    summary: [
      `Tools from ${file}: ${tools.length - writes} that read, and ${writes} that write. You are asked before every write.`,
      namesServer
        ? "Calls go to the document's first server, unless you set API_BASE_URL."
        : "The document gives no whole address, so set API_BASE_URL to your service's.",
      'If the service needs a token or key, set API_TOKEN. Both can be in the environment or in .env.',
    ].join('\n'),
  };
}
