export { skillsExtension } from './extension.ts';
export {
  createSkillManager,
  type Skill,
  type SkillCatalogue,
  type SkillManager,
  type SkillManagerOptions,
} from './manager.ts';
