/** Moves `from` toward `to` by `weight`; exact at both ends. */
function blend(from: number, to: number, weight: number): number {
  return (1 - weight) * from + weight * to;
}

/** D = (1 - w) A + w M, where M is the midpoint of the last round. At w = 0.3: A 0.2, sides 0.6 and 0.4 give 0.29. */
export function afterDebate(before: number, sides: { for: number; against: number }, weight: number): number {
  return blend(before, (sides.for + sides.against) / 2, weight);
}

/** (1 - w) D + w S, held to [0.01, 0.99]; w is set by the supervisor's confidence. */
export function afterSupervisor(before: number, supervisor: number, weight: number): number {
  return Math.min(0.99, Math.max(0.01, blend(before, supervisor, weight)));
}
