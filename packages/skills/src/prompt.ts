import type { Skill } from './manager.ts';
import { listResources } from './skill-file.ts';

/** Keeps a skill's text inside its tags, and leaves any other markup, such as code, as it is. */
const contained = (text: string) => text.replace(/<(?=\/?(?:skills|active-skill|system-reminder)\b)/gi, '&lt;');

export function catalogueText(skills: readonly Skill[]): string | undefined {
  if (!skills.length) return undefined;
  const lines = skills.map(({ name, description, whenToUse }) =>
    contained(`- ${name}: ${description}${whenToUse ? ` When to use: ${whenToUse}` : ''}`),
  );
  return [
    'A skill holds instructions for one kind of task. When a task fits one, call activate_skill before you start on it.',
    '<skills>',
    ...lines,
    '</skills>',
  ].join('\n');
}

export async function activeSkillText({ name, directory, body }: Skill): Promise<string> {
  const { paths, more } = await listResources(directory);
  const files = paths.length ? ['Its files, to read when the instructions call for them:', ...paths] : [];
  const text = [`Its paths start from ${directory}`, ...files, ...(more ? ['(and more)'] : []), '', body].join('\n');
  return `<active-skill name="${name}">\n${contained(text)}\n</active-skill>`;
}
