import { headOf, type Tool, ToolError, toolContent } from '@reins/core';
import { errorCode, TOOL_NAMES } from '@reins/node-kit';
import { isBinary, linesOf, SNIFFED_BYTES } from '../disk/lines.ts';
import { CONTENT_ROOM, LONGEST_LINE, READ_TIMEOUT_MS } from '../limits.ts';
import { isSavedOutput, passOnMarks } from '../saved-outputs.ts';
import { type Workspace, withReadErrors } from '../workspace.ts';
import { offerNearNames } from './near-names.ts';
import { FILLED_TEXT, parameters } from './parameters.ts';

const DEFAULT_LINES = 2000;
const LONGEST_REST = 30_000;
const LONGEST_FOLDED_LINE = 16_000_000;
// 5 MB once it is Base64, which is as much as the strictest provider takes.
const LARGEST_IMAGE_BYTES = 3_750_000;
const IMAGE_SIGNATURES = {
  'image/png': /^89504e470d0a1a0a/,
  'image/jpeg': /^ffd8ff/,
  'image/gif': /^474946383[79]61/,
  'image/webp': /^52494646.{8}57454250/,
};

const PARAMETERS = parameters(
  { file_path: FILLED_TEXT },
  {
    offset: { type: 'integer', minimum: 0, default: 1, description: 'The first line' },
    limit: { type: 'integer', minimum: 0, description: `How many lines; ${DEFAULT_LINES} by default` },
    column: { type: 'integer', minimum: 0, description: 'Reads the rest of one long line, from this character' },
  },
);

interface Read {
  file_path: string;
  offset?: number;
  limit?: number;
  column?: number;
}

export function readFileTool(workspace: Workspace): Tool<Read> {
  const { filesystem } = workspace;
  return {
    name: TOOL_NAMES.readFile,
    description:
      'Reads a text file or an image. Each line starts with its number and a tab, which are not in the file.',
    parameters: PARAMETERS,
    timeoutMs: READ_TIMEOUT_MS,
    execute: ({ file_path, offset, limit, column = 0 }, context) =>
      withReadErrors(`Cannot read ${file_path}`, context, async () => {
        const path = await workspace.readable(file_path, context);
        const start = await filesystem.read(path, { offset: 0, length: SNIFFED_BYTES }).catch(async (error) => {
          if (errorCode(error) !== 'ENOENT') throw error;
          const offer = await offerNearNames(workspace, path, context);
          throw new ToolError(`Cannot read ${file_path}: it does not exist.${offer}`, { cause: error });
        });
        await passOnMarks(filesystem, path, context);
        const mediaType = imageTypeOf(start);
        if (!mediaType && !isBinary(start)) {
          const lines = isSavedOutput(await workspace.nameOf(path))
            ? folded(linesOf(filesystem, path, LONGEST_FOLDED_LINE, context.signal))
            : linesOf(filesystem, path, column > 1 ? column + LONGEST_REST : LONGEST_LINE, context.signal);
          return column > 1 ? restOfLine(lines, offset || 1, column) : page(lines, offset || 1, limit || DEFAULT_LINES);
        }
        const size = (await filesystem.stat(path))?.size ?? 0;
        if (!mediaType) return `${file_path} is a binary file of ${size} bytes.`;
        if (size > LARGEST_IMAGE_BYTES) {
          throw new ToolError(`${file_path} is an image of ${size} bytes; the limit is ${LARGEST_IMAGE_BYTES}.`);
        }
        return toolContent([
          { type: 'text', text: `${file_path} (${mediaType}, ${size} bytes)` },
          { type: 'image', mediaType, data: Buffer.from(await filesystem.read(path)).toString('base64') },
        ]);
      }),
  };
}

function imageTypeOf(start: Uint8Array): string | undefined {
  const hex = Buffer.from(start.subarray(0, 12)).toString('hex');
  return Object.entries(IMAGE_SIGNATURES).find(([, signature]) => signature.test(hex))?.[0];
}

/** Cutting long lines would put most of a saved one-line JSON result out of reach. */
async function* folded(batches: AsyncIterable<string[]>): AsyncIterable<string[]> {
  for await (const lines of batches) yield lines.flatMap(foldLine);
}

function foldLine(line: string): string[] {
  const pieces: string[] = [];
  let start = 0;
  do {
    const piece = headOf(line.slice(start, start + LONGEST_LINE + 1), LONGEST_LINE);
    pieces.push(piece);
    start += piece.length;
  } while (start < line.length);
  return pieces;
}

function rowOf(number: number, line: string, column: number, room: number): string {
  const shown = headOf(line.slice(column - 1), room);
  const next = column + shown.length;
  return `${number}\t${shown}${next <= line.length ? ` [… line cut: read the rest with offset=${number}, column=${next}]` : ''}`;
}

function pastTheEnd(offset: number, lastLine: number): ToolError {
  return new ToolError(`The offset ${offset} is past the end: the last line is ${lastLine}.`);
}

async function restOfLine(batches: AsyncIterable<string[]>, number: number, column: number): Promise<string> {
  let passed = 0;
  for await (const lines of batches) {
    const line = lines[number - 1 - passed];
    passed += lines.length;
    if (line === undefined) continue;
    if (column <= line.length) return rowOf(number, line, column, LONGEST_REST);
    throw new ToolError(`The column ${column} is past the end: line ${number} has ${line.length} characters.`);
  }
  throw pastTheEnd(number, passed);
}

async function page(batches: AsyncIterable<string[]>, first: number, count: number): Promise<string> {
  const shown: string[] = [];
  let [number, room] = [0, CONTENT_ROOM];
  for await (const lines of batches) {
    for (const line of lines) {
      if (++number < first) continue;
      const row = rowOf(number, line, 1, LONGEST_LINE);
      room -= row.length + 1;
      if (shown.length === count || room < 0)
        return `${shown.join('\n')}\n[More follows: read on with offset=${number}.]`;
      shown.push(row);
    }
  }
  if (number === 0) return '(The file is empty.)';
  if (number < first) throw pastTheEnd(first, number);
  return shown.join('\n');
}
