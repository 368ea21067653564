import * as z from 'zod';

export const Id = z.string().min(1).max(200);
export const ProjectId = Id.describe('The project');
export const ProjectPath = z.string().max(4096).describe('Path relative to the project, with /');
export const Name = z.string().trim().min(1).max(200);
export const Nothing = z.object({});
