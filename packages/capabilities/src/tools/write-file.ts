import { type Tool, ToolError } from '@reins/core';
import { TOOL_NAMES } from '@reins/node-kit';
import { changeFile, currentBytes, type Plan, previewChange } from '../edit/file-change.ts';
import type { Workspace } from '../workspace.ts';
import { FILLED_TEXT, OFF, parameters, TEXT } from './parameters.ts';

const PARAMETERS = parameters({ file_path: FILLED_TEXT, content: TEXT }, { append: OFF });

interface Write {
  file_path: string;
  content: string;
  append?: boolean;
}

export function writeFileTool(workspace: Workspace): Tool<Write> {
  const plan =
    ({ file_path, content, append }: Write): Plan =>
    async (path) => {
      if (file_path.endsWith('/'))
        throw new ToolError(`${file_path} names a folder. Folders are made when a file is written in them.`);
      const added = Buffer.from(content);
      const kept = append ? await currentBytes(workspace, path) : undefined;
      const report = `${append ? 'Appended' : 'Wrote'} ${added.length} bytes to ${file_path}.`;
      return { bytes: kept ? Buffer.concat([kept, added]) : added, report };
    };
  return {
    name: TOOL_NAMES.writeFile,
    description: 'Creates or overwrites a file, or appends to it. Missing folders are created.',
    parameters: PARAMETERS,
    sideEffect: true,
    execute: (write, { signal }) => changeFile(workspace, write.file_path, signal, plan(write)),
    preview: (write) => previewChange(workspace, write.file_path, plan(write)),
    // Only a match proves anything: other content may be a later change, and an ending may have been there before.
    async reconcile(write) {
      if (write.append) return undefined;
      const path = await workspace.inside(write.file_path);
      const { bytes, report } = await plan(write)(path);
      return (await currentBytes(workspace, path))?.equals(bytes) ? { applied: true, result: report } : undefined;
    },
  };
}
