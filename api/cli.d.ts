import { BuildProject, Project } from "@reins/factory";
export declare function runCli(project?: Project | BuildProject, { argv }?: {
  argv?: readonly string[];
}): Promise<number>;
export type {
  BuildProject,
  Project,
};
