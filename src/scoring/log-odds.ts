const CLIP = 1e-6;

export function clamp(value: number, low: number, high: number): number {
  return Math.min(high, Math.max(low, value));
}

/** ln(p / (1 - p)), with p held to [1e-6, 1 - 1e-6] so that certainty stays finite. */
export function logit(probability: number): number {
  const p = clamp(probability, CLIP, 1 - CLIP);
  return Math.log(p / (1 - p));
}

export function sigmoid(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}
