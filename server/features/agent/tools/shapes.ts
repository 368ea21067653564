import { Id } from '../../../protocol/schemas.ts';

export const AgentId = Id.describe('The conversation');
