export const MAX_ATTEMPTS_AT_A_TASK = 8;
