/** Set `FAULT_SEED` to try other inputs and moments. */
export const SEED = Number(process.env.FAULT_SEED ?? 20270102);
